search-too-long = 検索語は{ $limit }文字までです。
page-bad-size = 「limit」は 1 から { $limit } の範囲で指定してください。
page-bad-cursor = 「cursor」には前のページの「next」を指定してください。
mute-too-many = ミュートできる語句とサイトは{ $limit }件までです。
mute-bad-length = 語句またはサイトを1〜{ $limit }文字で入力してください。
mute-bad-site = example.com のようにサイトを入力してください。
