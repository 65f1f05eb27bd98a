## Errors

error-title = うまくいきませんでした
error-home = リーダーに戻る
error-unauthorized = サインインするか、有効な API トークンを「Authorization: Bearer」で送ってください。
error-not-found = このアドレスには何もありません。削除された可能性があります。
error-method = このアドレスはその種類のリクエストを受け付けません。
error-forbidden = このリクエストは許可されていません。別のサイトから送った場合は、このサイトでページを開き直してください。
error-too-large = このサーバーが受け付けるサイズを超えています。
error-unavailable = データベースが応答していません。少し待ってからもう一度お試しください。
error-internal = サーバーでエラーが起きました。原因はサーバーのログにあります。
error-bad-request = リクエストを読み取れませんでした: { $detail }

## Ages

age-now = たった今
age-minutes = { $count }分前
age-hours = { $count }時間前
age-days = { $count }日前

## The menu

menu-open = メニュー
menu-skip = 本文へ移動
menu-all-sources = すべてのフィード（{ $count }）
menu-feeds = フィード
menu-interests = 興味
menu-settings = 設定
menu-account = アカウント
menu-sign-out = サインアウト
menu-admin = 管理
menu-admin-people = ユーザー
menu-admin-guard = サインイン保護
menu-admin-thumbnails = サムネイル
menu-admin-model = 言語モデル
view-for-you = おすすめ
view-latest = 新着
view-starred = スター付き
search = 検索

## Keys

keys-title = キーボードショートカット
keys-move = 次の記事・前の記事
keys-open = 記事を開く
keys-read = 既読・未読を切り替える
keys-close = 閉じる
