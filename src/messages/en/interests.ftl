## Interests

interests-heading = What you want to read about
interests-type = Add interests
interests-example = Rust, database internals, 量子コンピュータ
interests-type-hint = In English or Japanese, with commas between them.
interests-add = Add
interests-presets = Pick from common interests
interests-add-ticked = Add the ticked ones
interests-remove = Remove { $name }
interests-see = See what fits
interests-saved = Saved. “For you” is up to date.
interests-none-given = Type an interest, or tick one below.
interests-bad-phrase = An interest needs a word, and can be at most { $limit } characters long.
interests-too-many = You can have at most { $limit } interests. Remove one first.

interests-strictness = How strict “For you” is
interests-relaxed = Relaxed
interests-relaxed-hint = Misses little, and shows related articles too.
interests-balanced = Balanced
interests-balanced-hint = Suits most people.
interests-strict = Strict
interests-strict-hint = Only clear matches.

interests-mutes = Muted words and sites
interests-mutes-hint = These are hidden in every view, however well they fit.
interests-mute-kind = Kind
interests-mute-word = Word
interests-mute-site = Site
interests-mute-text = Word or site
interests-mute = Mute
interests-unmute = Unmute { $name }

interests-thumbs = Your latest thumbs
interests-thumbs-hint = A thumb on a card teaches “For you” at once, and goes on counting after the article is gone.
interests-thumb-undo = Undo
interests-thumbs-forget = Start over
interests-thumbs-forget-confirm = Forget all my thumbs

## The language model

model-purpose = With the model, an interest finds articles by meaning, in both English and Japanese. It runs on this server: no text is sent anywhere.
model-off = The model is turned off by --model none, so articles are ranked by matching words.
model-absent = Until it is installed, articles are ranked by matching words.
model-ready = The model is installed.
model-waiting = Articles waiting to be read by the model: { $count }
model-progress = Downloading: { $done } of { $total } MB
model-failed = That did not work: { $reason }
model-download = Download
model-download-size = Download ({ $size } MB)
