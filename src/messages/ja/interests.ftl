## Interests

interests-heading = 読みたい話題
interests-type = 興味を追加
interests-example = Rust、量子コンピュータ、database internals
interests-type-hint = 日本語でも英語でもかまいません。複数あるときは「、」で区切ります。
interests-add = 追加
interests-presets = よくある話題から選ぶ
interests-add-ticked = 選んだ話題を追加
interests-remove = 「{ $name }」を削除
interests-see = おすすめを見る
interests-saved = 保存しました。「おすすめ」に反映済みです。
interests-none-given = 興味を入力するか、下の一覧から選んでください。
interests-bad-phrase = 興味は、記号だけでない { $limit } 文字以内の言葉で入力してください。
interests-too-many = 登録できる興味は { $limit } 件までです。先にどれかを削除してください。

interests-strictness = 「おすすめ」の絞り込み
interests-relaxed = ゆるめ
interests-relaxed-hint = 見逃しが少なく、関連する記事も表示します。
interests-balanced = ふつう
interests-balanced-hint = 迷ったらこちら。
interests-strict = きびしめ
interests-strict-hint = はっきり合う記事だけを表示します。

interests-mutes = ミュート
interests-mutes-hint = ミュートした言葉やサイトの記事は、興味に合っていても、どの一覧にも表示しません。
interests-mute-kind = 種類
interests-mute-word = 言葉
interests-mute-site = サイト
interests-mute-text = 言葉またはサイト
interests-mute = ミュートする
interests-unmute = 「{ $name }」のミュートを解除

interests-thumbs = 最近の評価
interests-thumbs-hint = カードで付けた評価はすぐ「おすすめ」に反映され、記事の保存期間が過ぎたあとも残ります。
interests-thumb-undo = 取り消す
interests-thumbs-forget = 最初からやり直す
interests-thumbs-forget-confirm = すべての評価を消去

## The language model

model-purpose = モデルを入れると、日本語と英語のどちらの記事も、意味の近さで見つけられます。このサーバー上で動くので、文章が外部に送られることはありません。
model-off = --model none でモデルが無効になっているため、言葉の一致だけで記事を並べています。
model-absent = インストールするまでは、言葉の一致だけで記事を並べます。
model-ready = モデルはインストール済みです。
model-waiting = モデルの処理を待っている記事: { $count } 件
model-progress = ダウンロード中: { $done } / { $total } MB
model-failed = 失敗しました: { $reason }
model-download = ダウンロード
model-download-size = ダウンロード（{ $size } MB）
