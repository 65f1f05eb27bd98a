## Addresses and names

feed-address-missing = アドレスがありません。https://example.org/ のように、フィードかサイトのアドレスを指定してください。
feed-address-invalid = ウェブのアドレスではありません。https://example.org/feed の形で指定してください。
feed-address-scheme = 購読できるのは http と https のアドレスだけです。
feed-address-credentials = ユーザー名やパスワードを含むアドレスは購読できません。
feed-address-long = アドレスが { $limit } 文字を超えています。
feed-name-long = タイトルとフォルダー名は { $limit } 文字までです。
feed-too-many = 購読できるフィードは一人 { $limit } 件までです。いくつか解除するか、--feeds-per-person を増やしてもらってください。

## Why a feed could not be read

feed-refused = このサーバーからは接続できない宛先です（{ $reason }）。
feed-no-such-host = サイトの名前が見つかりません。つづりを確かめてください。
feed-no-connection = サイトに接続できませんでした。
feed-insecure = 安全な接続を確立できませんでした（{ $reason }）。
feed-timed-out = サイトの応答が時間内に終わりませんでした。
feed-broken-answer = サイトの応答を利用できませんでした（{ $reason }）。
feed-forbidden = サイトがフィードの取得を拒否しています（HTTP { $status }）。
feed-not-found = このアドレスには何もありません（HTTP { $status }）。
feed-gone = フィードは廃止されました（HTTP { $status }）。今後は確認しません。
feed-rate-limited = サイトがアクセスを控えるよう求めています（HTTP { $status }）。
feed-server-error = サイトで障害が起きています（HTTP { $status }）。
feed-odd-status = サイトは HTTP { $status } を返し、フィードを送りませんでした。
feed-held = サイトがしばらく待つよう求めています。待ち時間が過ぎたら確認します。
feed-none-found = このページにはフィードが見つかりません。サイトで RSS のリンクを探し、そのアドレスを指定してください。
feed-empty = 内容が空です。
feed-not-a-feed = RSS、Atom、JSON Feed のいずれでもありません。
feed-not-opml = OPML 形式のフィード一覧ではありません。
feed-cut-off = フィードが最初の記事の途中で切れています。
feed-partly-read = フィードが途中で切れています。そこまでの記事は保存しました。
feed-blank-entries = タイトル、リンク、本文のある記事が一つもありません。
feed-too-large = 大きさが { $limit } MiB を超えています。
feed-too-many-entries = 項目が { $limit } 件を超えています。
feed-too-deep = 要素の入れ子が { $limit } 段を超えています。
feed-not-stored = フィードを保存できませんでした。原因はサーバーのログにあります。

## What was done

feed-added = 「{ $title }」を購読しました。
feed-known = 「{ $title }」はすでに購読しています。
feed-saved = 保存しました。
feed-removed = 購読を解除しました。スター付きの記事は残ります。
feeds-imported = 追加 { $added } 件、購読済み { $known } 件、スキップ { $skipped } 件。

## Pages

feeds-add-title = フィードを追加
feeds-address = サイトまたはフィードのアドレス
feeds-folder = フォルダー
feeds-optional = 省略可
feeds-add = 購読する
feeds-others = このサイトのほかのフィード
feeds-read = 記事を読む
feeds-starters = おすすめのフィード
feeds-starters-hint = 購読するまで、そのサイトには接続しません。
feeds-starters-add = 選んだフィードを購読する
feeds-starters-none = フィードを一つ以上選んでください。
feeds-yours = 購読中のフィード（{ $count }）
feeds-fetching = 新しいフィードを取得しています
feeds-edit = 編集
feeds-more = 続きを見る
feeds-folders = フォルダー
feeds-folders-hint = 同じ名前にするとフォルダーが一つにまとまります。名前を空にすると、フィードはフォルダーの外に出ます。
feeds-folder-name = フォルダー「{ $name }」の名前
feeds-rename = 名前を変更
feeds-opml = インポートとエクスポート
feeds-opml-file = ほかのリーダーから書き出した OPML ファイル
feeds-opml-missing = OPML ファイルを選んでください。
feeds-import = インポート
feeds-export = OPML をエクスポート
feeds-skipped = スキップしたフィード
feeds-title = タイトル
feeds-save = 保存
feeds-site = サイト
feeds-feed = フィード
feeds-checked = 前回の確認
feeds-never = 未確認
feeds-next = 次回の確認
feeds-next-soon = まもなく
feeds-next-minutes = { $count } 分後
feeds-next-hours = { $count } 時間後
feeds-next-never = なし
feeds-check = 今すぐ確認
feeds-remove = 購読を解除
feeds-remove-hint = このフィードの記事は、スター付きのものを除いて表示されなくなります。
feeds-remove-confirm = 解除する

## Other apps

feeds-tab-following = 購読
feeds-tab-apps = ほかのアプリ
feeds-apps = スマートフォンやパソコンのアプリ
feeds-apps-hint = アプリで「Google Reader API」または「FreshRSS」のアカウントを追加し、次のように入力します。既読とスターが同期され、おすすめの記事には「For you」というラベルが付きます。
feeds-apps-server = サーバー
feeds-apps-name = ユーザー名
feeds-apps-password = パスワード
feeds-apps-token = アカウントのページで発行する API トークン
feeds-private = 「おすすめ」をフィードで読む
feeds-private-hint = 秘密のアドレスを使うと、どのフィードリーダーでも「おすすめ」を購読できます。アドレスを知っている人はその記事を読めますが、ほかの操作はできません。
feeds-private-copy = 今コピーしてください。表示されるのはこの一度だけです
feeds-private-issued = 発行済みのアドレスがあります。作り直すと、今のアドレスは使えなくなります。
feeds-private-issue = アドレスを発行する
feeds-private-replace = アドレスを作り直す
feeds-private-revoke = アドレスを無効にする
feeds-private-revoked = アドレスを無効にしました。
greader-bad-parameter = パラメーター { $name } がないか、正しくありません。
greader-too-many-items = 一度に指定できる項目は { $limit } 件までです。
