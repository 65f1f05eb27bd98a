## Fields and links

field-name = ユーザー名
field-password = パスワード
field-new-password = 新しいパスワード
field-new-password-hint = 8 文字以上。関係のない単語をいくつか並べるのがおすすめです。
field-email = メールアドレス
field-totp = 認証アプリの確認コード
field-recovery-code = リカバリーコード
link-recover = サインインできない場合はアカウントを復旧
link-recover-code = リカバリーコードを使う
link-recover-mail = メールでリンクを受け取る
link-sign-in = サインインに戻る
link-keep-password = 今のパスワードのままサインインする
link-account = アカウントのページに戻る

## Refusals

failed-sign-in = サインインできませんでした。ユーザー名とパスワードを確認してください。何度も試したあとは、しばらく待つか、アカウントを復旧してください。
failed-password = パスワードを確認できませんでした。何度も試したあとは、しばらく待つか、アカウントを復旧してください。
failed-totp = 確認コードを受け付けられませんでした。同じコードは一度しか使えません。アプリに表示される次のコードをお試しください。
failed-code = このコードまたはリンクは、正しくないか、使用済みか、期限が切れています。
step-up-challenge = 最近サインインの試行が多いため、このブラウザで簡単な確認を行います。もう一度入力してください。
step-up-owner-proof = 最近サインインの試行が多すぎるため、新しい端末からはパスワードを試せません。以前サインインした端末を使うか、アカウントを復旧してください。
challenge-working = ブラウザを確認しています…
challenge-solved = ✓ ブラウザを確認しました。
challenge-unavailable = この確認には JavaScript と、HTTPS または localhost での接続が必要です。リカバリーコードはどちらもなしで使えます。
error-admins-only = この操作は管理者だけが行えます。
proxy-header-missing = 信頼するプロキシ { $proxy } が X-Forwarded-For ヘッダーを送っていません。訪問者のアドレスを付けるよう設定するか、--trusted-proxy から外してください。
proxy-header-malformed = 信頼するプロキシ { $proxy } の X-Forwarded-For ヘッダーの末尾がアドレスではありません。訪問者のアドレスを末尾に付けるよう設定してください。
proxy-undeclared = { $proxy } が X-Forwarded-For を送っていますが、信頼するプロキシではありません。--trusted-proxy { $proxy } を付けて起動してください。プロキシでない場合は --trusted-proxy none を指定してください。

## Names and passwords

user-unknown = 「{ $name }」というアカウントはありません。「kawaraban user add」で作成できます。
name-empty = ユーザー名を入力してください。
name-too-long = ユーザー名は { $longest } 文字までです。
name-control-character = ユーザー名に制御文字は使えません。
name-taken = 「{ $name }」はすでに使われています。
password-length = パスワードは { $shortest } 文字以上 { $longest } 文字以下にしてください。
password-is-name = ユーザー名と同じパスワードは使えません。

## Signing in

sign-in-title = サインイン
sign-in-hint = あなたの興味に合わせた、開発者のためのニュース。
sign-in-submit = サインイン
sign-in-code-title = 2 段階認証
sign-in-code-hint = 認証アプリを開き、Kawaraban の 6 桁のコードを入力してください。
sign-in-code-submit = サインイン
signed-out = サインアウトしました。

## Joining

setup-title = サーバーの初期設定
setup-hint = 最初のアカウントを作成します。このアカウントは管理者になり、ほかの人を招待できます。
setup-submit = アカウントを作成
setup-model = 言語モデルをダウンロードする（{ $megabytes } MB）。
setup-model-hint = 日本語と英語をまたいで、興味に合う記事を意味で探します。処理はこのサーバー内で完結します。
join-title = 招待が届いています
join-hint = アカウントのユーザー名とパスワードを決めてください。
join-submit = アカウントを作成
codes-title = リカバリーコード
codes-hint = 表示されるのは今回だけです。安全な場所に保管してください。パスワードを忘れたとき、スマートフォンをなくしたとき、アカウントが攻撃されているときに、それぞれ一度だけ使えます。
codes-saved = 保管しました

## Recovery

recover-title = アカウントの復旧
recover-hint = アカウントの作成時に受け取ったコードを 1 つ入力してください。手元にない場合は、サーバーの運用者が「kawaraban user recover」でリンクを発行できます。
recover-submit = 続ける
recover-link-title = アカウントの復旧
recover-link-hint = このリンクは一度だけ使えます。サインインしたい端末で続けてください。
recover-link-submit = 続ける
recover-mail-title = メールでリンクを受け取る
recover-mail-hint = アカウントにメールアドレスが登録されていれば、そこへリンクを送ります。
recover-mail-submit = リンクを送る
recover-mail-sent = メールアドレスが登録されていれば、リンクを送りました。有効期限は 1 時間です。
reset-title = この端末を確認しました
reset-hint = アカウントが攻撃されている間も、この端末からはサインインできます。パスワードを忘れた場合やスマートフォンをなくした場合は、ここで新しいパスワードを設定してください。
reset-submit = パスワードを設定してサインイン
mail-not-set-up = このサーバーはメールを送信しません。リカバリーコードを使うか、運用者にリンクの発行を依頼してください。
mail-recovery-subject = Kawaraban アカウントの復旧
mail-recovery-text =
    アカウント「{ $name }」の復旧が申請されました。次のリンクは 1 時間以内に一度だけ使えます。

    { $link }

    心当たりがない場合、操作は不要です。アカウントは変更されていません。

## One's own account

account-signing-in = サインイン方法
account-totp = 2 段階認証
account-on = 有効
account-off = 未設定
account-change = 変更
account-turn-on = 有効にする
account-turn-off = 無効にする
account-renew = 再発行
account-codes-left = 残り { $count } 個
account-tokens = API トークン
account-tokens-hint = スクリプトで使うほか、スマートフォンのアプリにはパスワードとして入力します。
field-label = 用途
token-title = API トークンを作成
token-hint = トークンは、取り消すまであなたのデータをすべて読み書きできます。
token-submit = トークンを作成
new-token-title = 新しい API トークン
new-token-hint = 表示されるのは一度だけです。今すぐコピーしてください。
recovered-title = アカウントを復旧しました
recovered-hint = 第三者に使われていた場合に備え、ほかのセッション、API トークン、これまでのリカバリーコードを無効にしました。メールアドレスは、メールのリンクで復旧した場合にだけ残ります。新しいコードが表示されるのは今回だけです。安全な場所に保管してください。
account-sessions = サインイン中のセッション
account-sessions-hint = 30 日間使われないと終了します。
account-this-session = このセッション
account-devices = 確認済みの端末
account-devices-hint = パスワードが攻撃されている間もサインインできる端末です。取り消すと、その端末はサインアウトされます。
account-used = 最終利用: { $age }
account-revoke = 取り消す
account-revoked = 取り消しました。
token-label-length = トークンの名前を { $longest } 文字以内の 1 行で入力してください。
tokens-too-many = API トークンは { $most } 個までです。不要なものを取り消してください。
password-title = パスワードの変更
password-hint = ほかの端末はサインアウトされます。API トークンは引き続き使えます。
password-submit = パスワードを変更
password-changed = パスワードを変更し、ほかの端末をサインアウトしました。API トークンは引き続き有効です。心当たりのないものは取り消してください。
email-title = メールでの復旧
email-hint = このアドレスには復旧用のリンクだけを送ります。空欄にすると無効になります。
email-submit = 保存
email-changed = メールアドレスを保存しました。
email-malformed = name@example.org のような形式でメールアドレスを入力してください。
renew-codes-title = リカバリーコードの再発行
renew-codes-hint = 新しいコードを 10 個発行します。これまでのコードは使えなくなります。
renew-codes-submit = 再発行する
totp-title = 2 段階認証を有効にする
totp-hint = 認証アプリで読み取り、表示されたコードを入力してください。
totp-submit = 有効にする
totp-qr-code = 認証アプリ用の QR コード
totp-key = 読み取れない場合は、このキーを入力してください:
totp-code-mismatch = このキーのコードと一致しません。スマートフォンの時刻が正しいか確認してください。
totp-enrolment-unknown = サーバーが発行したキーではありません。最初からやり直してください。
totp-enabled = 2 段階認証を有効にしました。
totp-off-title = 2 段階認証を無効にする
totp-off-hint = パスワードだけでサインインできるようになります。
totp-off-submit = 無効にする
totp-disabled = 2 段階認証を無効にしました。

## People

people-admin = 管理者
people-disabled = 停止中
people-promote = 管理者にする
people-demote = 一般ユーザーにする
people-disable = 停止
people-enable = 再開
people-remove = 削除
people-remove-question = 「{ $name }」を購読、スター、興味とともに削除しますか？この操作は元に戻せません。
people-keep = キャンセル
people-changed = アカウントを変更しました。
people-removed = アカウントを削除しました。
people-not-yourself = 自分のアカウントの変更や削除は、ほかの管理者だけが行えます。
people-invitations = 招待
people-invitations-hint = リンク 1 つにつき、1 週間以内に一般ユーザーのアカウントを 1 つ作成できます。
people-invitation = { $name } が発行、{ $date } まで有効
people-invite = 招待リンクを作成
people-invited = 招待する人にこのリンクを送ってください。表示されるのは一度だけです。
people-withdraw = 取り消す
people-withdrawn = 招待を取り消しました。

## The guard

guard-decisions = 1 時間ごとのサインイン試行
guard-busiest = 最多: 1 時間に { $count } 件
verdict-passed = 成功
verdict-wrong = パスワードやコードの誤り
verdict-step_up = 追加の確認を要求
verdict-pair_blocked = アカウント単位でブロック
verdict-ip_blocked = アドレスをブロック
guard-pressure = 試行が集中しているアカウント
guard-calm = 失敗した試行が記録されているアカウントはありません。
guard-window = 直近の試行
guard-budget = 許容量の消費
guard-store-down = Redis が応答していません。復旧するまで各ノードが個別に数え、未確認の端末には追加の確認を求めます。
unblock = ブロックを解除
unblock-hint = ユーザー名、アドレス、またはその両方を入力します。両方を入力すると、そのアドレスからそのアカウントへの失敗の記録も消去します。
unblock-address = IP アドレス
unblock-done = 記録を消去しました。
unblock-nothing = ユーザー名かアドレスを入力してください。
unblock-address-malformed = 203.0.113.7 や 2001:db8::1 のような形式でアドレスを入力してください。
