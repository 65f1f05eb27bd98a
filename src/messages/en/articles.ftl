search-too-long = A search can be at most { $limit } characters long.
page-bad-size = “limit” must be from 1 to { $limit }.
page-bad-cursor = “cursor” must be the “next” of an earlier page.
mute-too-many = You can mute at most { $limit } words and sites.
mute-bad-length = Type a word or site of 1 to { $limit } characters.
mute-bad-site = Type a site such as example.com.
