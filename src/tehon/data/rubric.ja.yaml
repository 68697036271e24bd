id: tehon-1
pass_score: 70
weights: { quality: 35, usability: 25, architecture: 20, consistency: 20 }
levels:
  0: blocker がある。文書として役に立たない。
  1: major が 2 件以上ある。
  2: major が 1 件ある。読み手が誤るか、先へ進めない。
  3: minor だけがある。このまま使えるが、直す行を挙げられる。
  4: 欠陥がないか note だけで、その根拠を引用できる。
viewpoints:
  - id: verifiability
    category: quality
    title: 確かめられる
    checks:
      - 各要求に、合否を決める値・条件・担当があるか。
      - 上限や時間や量を「適切に」「十分な」で済ませていないか。
      - コマンド・式・例は書かれたとおりに動くか。
    passing: エラー率が 5 分間 2% を超えたら当番を呼ぶ。
    failing: エラーが多ければ適宜連絡する。
    level_4: どの要求もそのまま試験できる。
    level_3: 補足に曖昧さがあるが、判断には響かない。
  - id: conformance
    category: quality
    title: 種別の役目を果たす
    checks:
      - 各節が、見出しの約束する内容をこの主題の事実で書いているか。
      - どの文書にも当てはまる埋め草や、ひな形の文が残っていないか。
      - 関連文書の要求に従っているか。
    passing: 理由：ポーリングは 30 秒遅れるため、キューを選んだ。
    failing: 理由：総合的に検討して最適な案を選んだ。
    level_4: どの節もこの主題に固有である。
    level_3: 一般論が混じるが、節は役目を果たす。
  - id: conciseness
    category: usability
    title: 削る所がない
    checks:
      - 同じことを一度だけ述べているか。
      - 消しても事実が減らない段落はないか。長さ自体は欠陥ではない。
    passing: 鍵は 90 日で失効する。
    failing: 前述のとおり、言うまでもなく鍵は失効するものである。
    level_4: 消せる段落がない。
    level_3: 重複や水増しがあるが、要点は見える。
  - id: readability
    category: usability
    title: 初めての人が読める
    checks:
      - 冒頭で何のための文書か分かるか。
      - 手順は順に並び、主語が明らかで、各文の意味は一つか。
    passing: 1. ワーカーを止める。2. キューを空にする。
    failing: それが済んだら、もう一方も同様に扱う。
    level_4: 一読で分かる。
    level_3: 読み返す文があるが、意味は一つに決まる。
  - id: terminology
    category: usability
    title: 呼び名が一つ
    checks:
      - 同じものを最後まで同じ名前で呼んでいるか。
      - 読み手の知らない用語に、定義かリンクがあるか。
    passing: リースは 60 秒。45 秒でリースを更新する。
    failing: リースは 60 秒。45 秒でチケットを更新する。
    level_4: 呼び名が揺れない。
    level_3: 表記は揺れるが、別物とは読めない。
  - id: structure
    category: architecture
    title: 形が整っている
    checks:
      - 見出しの階層と順序は自然で、内容はふさわしい節にあるか。
      - 表・リスト・コードは壊れていないか。
    passing: 前提条件が手順より前にある。
    failing: 表の後半が見出し行から切れている。
    level_4: 探す場所に内容がある。
    level_3: 場所違いがあるが、すぐ見つかる。
  - id: focus
    category: architecture
    title: 主題が一つ
    checks:
      - どの節も表題の主題を扱っているか。
      - 読み手でなく採点者に宛てた文がないか。
    passing: バックアップ手順から権限規程へリンクする。
    failing: バックアップ手順に請求書の採番の節がある。
    level_4: 全節が主題に役立つ。
    level_3: 短い脱線がある。
  - id: completeness
    category: consistency
    title: 抜けがない
    checks:
      - この種別に必要な部分を、それぞれ引用できるか。
      - 予告・参照した内容がそろい、仮置きや書きかけがないか。
      - 読み手が出会う失敗や例外を扱っているか。
    passing: 手順 3 が失敗したら手順 1 の控えから戻す。
    failing: 切り戻し：未定。
    level_4: 誰にも聞かずに実行できる。
    level_3: 細部が欠けるが、安全に補える。
  - id: consistency
    category: consistency
    title: 矛盾がない
    checks:
      - 数値・名前・条件は、どの箇所でも一致するか。
      - ある箇所で求めたことを、別の箇所で禁止・否定していないか。
      - 関連文書と食い違わないか。
    passing: 本文も表も再試行は 3 回。
    failing: 再試行が本文では 3 回、表では 5 回。
    level_4: 食い違う箇所がない。
    level_3: 小さな食い違いがあるが、正しい方は明らか。
