## Views

filter-unread = Unread
filter-all = All
page-next = More articles
search-results = Results for “{ $query }”
sweep = Mark all read
sweep-done = { $count ->
    [one] Marked 1 article read.
   *[other] Marked { $count } articles read.
}
sweep-undo = Undo
interests-ask = What do you want to read about?
interests-ask-why = Name a few interests and this page will show what fits them, best first.
interests-choose = Choose interests
ranked-by-words = Ranked by matching words only: the language model is not installed.
ranked-by-words-mend = Install it

## Empty views

empty-no-feeds = You follow no feeds yet. Add a site, import a list, or pick from the starters.
empty-add-feed = Add feeds
empty-search = Nothing matches. Try fewer or shorter words.
empty-starred = Star an article and it stays here for good.
empty-for-you = Nothing new fits your interests. Add more under Interests, or read everything else.
empty-all-read = You have read everything here.
empty-show-read = Show what you have read
empty-nothing-yet = No articles yet. They appear after the next refresh; the Feeds page shows any errors.

## Cards

card-read = Read
card-star = Star
card-more = More like this
card-less = Less like this
card-original = Open the original
card-also-at = Also at
card-picture-refused = Picture refused by the fetch guard
card-picture-failed = Picture will be tried again
mark-failed = That was not saved. Check your connection, or reload the page.

## Settings

settings-language = Language
settings-language-auto = As the browser
settings-language-en = English
settings-language-ja = 日本語
settings-theme = Theme
settings-theme-auto = As the system
settings-theme-light = Light
settings-theme-dark = Dark
settings-layout = Layout
settings-layout-cards = Cards
settings-layout-list = Compact list
settings-save = Save
settings-saved = Saved.
