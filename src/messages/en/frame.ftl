## Errors

error-title = That did not work
error-home = Back to the reader
error-unauthorized = Sign in, or send a valid API token as “Authorization: Bearer”.
error-not-found = There is nothing at this address. It may have been removed.
error-method = This address does not take that kind of request.
error-forbidden = This request is not allowed. If it came from another site, open the page here and try again.
error-too-large = That is larger than this server accepts.
error-unavailable = The database is not answering. Try again in a moment.
error-internal = Something failed on the server. Its log has the cause.
error-bad-request = The request could not be read: { $detail }

## Ages

age-now = just now
age-minutes = { $count } min ago
age-hours = { $count } h ago
age-days = { $count } d ago

## The menu

menu-open = Menu
menu-skip = Skip to content
menu-all-sources = All { $count } sources
menu-feeds = Feeds
menu-interests = Interests
menu-settings = Settings
menu-account = Account
menu-sign-out = Sign out
menu-admin = Admin
menu-admin-people = People
menu-admin-guard = Sign-in guard
menu-admin-thumbnails = Thumbnails
menu-admin-model = Language model
view-for-you = For you
view-latest = Latest
view-starred = Starred
search = Search

## Keys

keys-title = Keyboard shortcuts
keys-move = Next and previous article
keys-open = Open the article
keys-read = Mark read or unread
keys-close = Close
