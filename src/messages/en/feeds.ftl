## Addresses and names

feed-address-missing = There is no address. Give a feed's or a site's, such as https://example.org/.
feed-address-invalid = That is not a web address. It should look like https://example.org/feed.
feed-address-scheme = Only http and https addresses can be followed.
feed-address-credentials = An address with a user name or password in it cannot be followed.
feed-address-long = The address is longer than { $limit } characters.
feed-name-long = A title or folder name may have at most { $limit } characters.
feed-too-many = One person may follow at most { $limit } feeds. Remove some, or have --feeds-per-person raised.

## Why a feed could not be read

feed-refused = This server may not go there: { $reason }.
feed-no-such-host = The site's name could not be found. Check its spelling.
feed-no-connection = The site did not accept the connection.
feed-insecure = No secure connection could be made: { $reason }.
feed-timed-out = The site took too long to answer.
feed-broken-answer = The site's answer could not be used: { $reason }.
feed-forbidden = The site does not let this server read the feed (HTTP { $status }).
feed-not-found = The site has nothing at this address (HTTP { $status }).
feed-gone = The site has removed the feed for good (HTTP { $status }), so it is no longer checked.
feed-rate-limited = The site asks for fewer requests (HTTP { $status }).
feed-server-error = The site is having trouble (HTTP { $status }).
feed-odd-status = The site answered HTTP { $status } and sent no feed.
feed-held = The site has asked to be left alone for now. It will be checked once the wait is over.
feed-none-found = That page points to no feed. Look for an RSS link on the site and give that address.
feed-empty = The document is empty.
feed-not-a-feed = The document is not an RSS, Atom or JSON feed.
feed-not-opml = The file is not an OPML list of feeds.
feed-cut-off = The feed breaks off before its first whole entry.
feed-partly-read = The feed breaks off partway. The entries before that point were kept.
feed-blank-entries = No entry of the feed has a title, a link or a body.
feed-too-large = The document is larger than { $limit } MiB.
feed-too-many-entries = The document has more than { $limit } entries.
feed-too-deep = The document nests more than { $limit } elements deep.
feed-not-stored = The feed was read but could not be stored. The server's log has the cause.

## What was done

feed-added = Now following { $title }.
feed-known = Already following { $title }.
feed-saved = Saved.
feed-removed = Unsubscribed. Starred articles stay.
feeds-imported = Added { $added }, already known { $known }, skipped { $skipped }.

## Pages

feeds-add-title = Add a feed
feeds-address = Address of a site or feed
feeds-folder = Folder
feeds-optional = Optional
feeds-add = Follow
feeds-others = The site has more feeds
feeds-read = Read its articles
feeds-starters = Suggestions
feeds-starters-hint = Nothing is fetched from a site until you follow it.
feeds-starters-add = Follow the ticked feeds
feeds-starters-none = Tick at least one feed.
feeds-yours = Your feeds ({ $count })
feeds-fetching = Fetching the new feeds
feeds-edit = Edit
feeds-more = More feeds
feeds-folders = Folders
feeds-folders-hint = Give two folders one name to merge them. Clear a name to take its feeds out of the folder.
feeds-folder-name = Name of the folder { $name }
feeds-rename = Rename
feeds-opml = Import and export
feeds-opml-file = An OPML file from another reader
feeds-opml-missing = Choose an OPML file first.
feeds-import = Import
feeds-export = Export OPML
feeds-skipped = Skipped
feeds-title = Title
feeds-save = Save
feeds-site = Site
feeds-feed = Feed
feeds-checked = Last checked
feeds-never = Not yet
feeds-next = Next check
feeds-next-soon = Any moment
feeds-next-minutes = In { $count } min
feeds-next-hours = In { $count } h
feeds-next-never = None
feeds-check = Check now
feeds-remove = Unsubscribe
feeds-remove-hint = Its articles leave your views, except those that you starred.
feeds-remove-confirm = Yes, unsubscribe

## Other apps

feeds-tab-following = Following
feeds-tab-apps = Other apps
feeds-apps = Phone and desktop apps
feeds-apps-hint = In the app, add a “Google Reader API” or “FreshRSS” account with these. Read marks and stars stay in step, and “For you” appears as a label.
feeds-apps-server = Server
feeds-apps-name = User name
feeds-apps-password = Password
feeds-apps-token = An API token from your account page
feeds-private = “For you” as a feed
feeds-private-hint = Any feed reader can follow your “For you” at a secret address. Whoever has the address can read those articles, and nothing else.
feeds-private-copy = Copy it now: it is shown only this once
feeds-private-issued = An address is in use. Making a new one closes it.
feeds-private-issue = Make an address
feeds-private-replace = Make a new address
feeds-private-revoke = Close the address
feeds-private-revoked = The address no longer works.
greader-bad-parameter = The parameter { $name } is missing or not valid.
greader-too-many-items = One request may name at most { $limit } items.
