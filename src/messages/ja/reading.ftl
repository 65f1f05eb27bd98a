## Views

filter-unread = 未読
filter-all = すべて
page-next = 続きを見る
search-results = 「{ $query }」の検索結果
sweep = すべて既読にする
sweep-done = { $count }件を既読にしました。
sweep-undo = 元に戻す
interests-ask = どんな話題を読みたいですか？
interests-ask-why = 興味をいくつか登録すると、このページに合う記事から順に並びます。
interests-choose = 興味を選ぶ
ranked-by-words = 言語モデルが未導入のため、語句の一致だけで並べています。
ranked-by-words-mend = 導入する

## Empty views

empty-no-feeds = まだフィードがありません。サイトを追加するか、リストを読み込むか、おすすめのフィードから選んでください。
empty-add-feed = フィードを追加
empty-search = 一致する記事はありません。語句を減らすか、短くしてみてください。
empty-starred = スターを付けた記事は、ここにずっと残ります。
empty-for-you = 興味に合う新しい記事はありません。「興味」を追加するか、ほかの記事をご覧ください。
empty-all-read = すべて読み終えました。
empty-show-read = 既読の記事を表示
empty-nothing-yet = まだ記事がありません。次の更新のあとに表示されます。エラーは「フィード」で確認できます。

## Cards

card-read = 既読
card-star = スター
card-more = こういう記事を増やす
card-less = こういう記事を減らす
card-original = 元の記事を開く
card-also-at = ほかの掲載元:
card-picture-refused = 取得ガードが画像を拒否しました
card-picture-failed = 画像はあとで再取得します
mark-failed = 保存できませんでした。接続を確認するか、ページを再読み込みしてください。

## Settings

settings-language = 言語
settings-language-auto = ブラウザに合わせる
settings-language-en = English
settings-language-ja = 日本語
settings-theme = テーマ
settings-theme-auto = システムに合わせる
settings-theme-light = ライト
settings-theme-dark = ダーク
settings-layout = レイアウト
settings-layout-cards = カード
settings-layout-list = コンパクトな一覧
settings-save = 保存
settings-saved = 保存しました。
