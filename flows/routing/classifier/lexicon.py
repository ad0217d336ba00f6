"""Words of many languages that mean the same to a router. What is learnt from one of them holds for the others."""

import re

from renderers.quantities.unit_table import UNITS

_MEANINGS = {
    "chart": (
        r"\bchart|\bgraph(?!ic card)|gr[aá]fic|grafi[ck]|\bplot\b|visuali[sz]|차트|그래프|시각화|グラフ|图表"
        r"|可视化|график|biểu đồ|ग्राफ|بياني"
    ),
    "chart type": (
        r"\b(?:pie|donut|scatter|histogram|bars|stacked|heat ?map|camembert|courbe|barras?|barres)\b|(?:bar|line"
        r"|area|box) (?:chart|graph|plot)|(?:balken|linien|kreis|säulen|torten)diagramm|막대|꺾은선|원그래프"
        r"|산점도|도넛|히스토그램|[棒円線]グラフ|柱状图|折线图|饼图|条形图"
    ),
    "dashboard": (
        r"dash ?board|\bkpis?\b|scorecard|key (?:figures|metrics|numbers)|tableau de bord|kennzahlen|indicadores"
        r"|대시보드|현황판|핵심 지표|ダッシュボード|看板|仪表盘|дашборд"
    ),
    "trend": (
        r"\btrend|over (?:time|the (?:last|past))|\b(?:by|per) (?:month|year|quarter|region|week)|evolu[ct]"
        r"|évolution|entwicklung|andamento|추이|추세|월별|연도별|분기별|推移|趋势"
    ),
    "share": r"\b(?:share of|breakdown|proportion|distribution|market share)|비중|점유율|분포|割合|占比",
    "table": (
        r"\btables?\b|tabula|tabel|\btabla|tableau|spreadsheet|\bmatrix|\bgrid\b|\bcolumns\b"
        r"|(?<![사발목대투차])표(?:로| |$)|테이블|일람|表に|表で|一覧|表格|таблиц|bảng|तालिका|جدول"
    ),
    "compare": (
        r"compar|side.by.side|\bvs\b|versus|pros and cons|vergleich|confront|비교|장단점|나란히|한눈에|比較|比べ"
        r"|对比|比较|сравн|so sánh|banding|तुलना|قارن"
    ),
    "list": r"\blist|\bschedule|timetable|\brota\b|roster|목록|명단|리스트|내역|현황|列出",
    "diagram": (
        r"diagram|flow.?chart|\borg(?:ani[sz]ation(?:al)?)? chart|organi?[go]|fluxograma|logigramme|schéma"
        r"|mind.?map|\btree\b|hierarch|다이어그램|순서도|흐름도|조직도|관계도|구성도|구조도|계통도|가계도|도식"
        r"|플로우|마인드맵|트리|フロー|組織図|シーケンス|流程图|结构图|架构图|схем|sơ đồ"
    ),
    "process": (
        r"\bproce[sd]|workflow|\bsteps\b|\bstages\b|\bflow\b|pipeline|life.?cycle|ablauf|prozess|절차|과정|단계"
        r"|프로세스|手順|流れ|流程|процесс"
    ),
    "arrow": r"->|=>",
    "map": (
        r"(?<!heat )\bmap(?:s|ped|a|pa)?\b|\bcarte\b|\bkarte\b|\bpins?\b|\bpeta\b|지도|地図|地图|карт[еау]|bản đồ"
        r"|नक्श|خريطة"
    ),
    "route": (
        r"\broute|itin[eé]ra|road trip|\btour\b|journey|voyage|\bvia\b|\br[uo]ta d?[ea]\b|항로|여정|roteiro|경로"
        r"|동선|코스|루트|거쳐|ルート|路线|маршрут"
    ),
    "where": (
        r"\bwhere(?:abouts)?(?: is| are| exactly|'s)|\blocat|dónde|où s|wo lieg|onde fica|(?<![드분스])위치|어디쯤"
        r"|어디\w*(?: \w+)? 있|표시|どこ|在哪"
    ),
    "solid": r"threed|three.dimension|tridimens|dreidimens|입체|모형|立体|三维|трёхмер",
    "turn": (
        r"\b(?:rotat|spin|orbit|tilt|swivel|gears?\b|cogs?\b|girar|tourner|drehen)|hedron|molecul|돌려|회전|공전"
        r"|기어|톱니|면체|분자|回転|旋转"
    ),
    "pick": (
        r"\b(?:choose|pick|select|decide|options|choices|vote)\b|elegir|choisir|auswahl|escolher|scegliere|고르"
        r"|고를|골라|선택|選|选|выбр|chọn|pilih"
    ),
    "ask me": (
        r"\b(?:ask|quiz|interview|question) me|\bquestions\b|preguntas|fragen|perguntas|물어|질문|質問|问题|вопрос"
    ),
    "form": (
        r"\b(?:poll|survey|questionnaire|check.?list|tick|rsvp|quiz)\b|\bform (?:for|to|with|asking)|encuesta"
        r"|votaci|votação|abstimm|投票|清单|sondage|umfrage|enquete|설문|투표|체크|양식|アンケート|チェック|问卷"
        r"|опрос"
    ),
    "suits me": r"(?:suits?|fits?|right for|matches) m[ey]|my taste|취향|성향|[나내].{0,8}맞는|合う",
    "game": (
        r"\bgame|\bplay|puzzle|\bclone\b|juego|\bjeu\b|spiel|\bjogo|gioco|게임|놀이|퍼즐|ゲーム|游戏|игр[ау]"
        r"|trò chơi|permainan|गेम|لعبة"
    ),
    "animate": (
        r"\banim|simul|\bdemo\b|\bwatch\b|\w+ sort\b|애니메이션|시뮬레이|アニメーション|シミュレ|动画|模拟|анимац"
        r"|симуляц"
    ),
    "gadget": (
        r"\b(?:timer|stopwatch|clock|countdown|widget|app|editor|generator|canvas|toy)\b|타이머|생성기|위젯"
        r"|タイマー|计时器"
    ),
    "calculate": r"calcul|\bwork out|estimat|\bconvert|rechne|hitung|계산|환산|計算|计算|рассчит|посчит|tính|احسب",
    "how much": (
        r"how (?:much|many|long)|cu[aá]nto|combien|wie ?viel|quanto|berapa|얼마|몇|いくら|多少|сколько|bao nhiêu"
        r"|कितन"
    ),
    "adjust": r"slider|\badjust|\btweak|\bvary\b|play with|슬라이더|조절|바꿔 [보가]",
    "split": r"\bsplit|\bdivide|each pay|per person|\bowe|나누|나눠|더치|엔빵|정산|割り勘|平摊",
    "money": r"[$€£¥₩]|dollar|euro|bucks|0\s?[만억천]?\s?원|0[円元]",
    "finance": (
        r"\b(?:loan|mortgage|interest|salary|discount|tip|tax|profit|invest|savings?|payment)|대출|이자|금리|연봉"
        r"|할인|적금|수익"
    ),
    "measure": r"0\s?(?:"
    + "|".join(UNITS[kind][unit][1] for kind in ("length", "mass", "volume", "temperature") for unit in UNITS[kind])
    + r")(?![a-z])",
    "why": r"\bwhy\b|how come|por ?qu[eé]|pourquoi|warum|perché|왜|어째서|이유|なぜ|どうして|为什么|почему",
    "explain": (
        r"explain|expl[ií]|erklär|\bmean(?:s|ing)?\b|\bdefin|tell me|how (?:do|does|did|to|can)\b|설명|뜻|의미"
        r"|원리|뭐야|뭔가요|뭘까|방법|어떻게|とは|教えて|什么是|解释|что такое"
    ),
    "write": (
        r"\b(?:write|draft|rewrite|translate|summari[sz]e|proofread|compose)|escrib|écris|schreib|escreva|scrivi"
        r"|써 ?줘|작성|번역|요약|書いて|翻訳|写一|翻译|напиши"
    ),
    "advice": (
        r"should i|\badvice|\btips\b|recommend|\bideas?\b|is it (?:ok|normal|legal|safe|true)|조언|할까|좋을까"
        r"|괜찮"
    ),
    "show": (
        r"\b(?:show|draw|display|sketch|muestra|montre|zeig|mostr[ae]|dibuja|dessine|zeichne)|보여|그려|見せ|描"
        r"|显示|画|покажи|нарисуй"
    ),
    "change": r"\b(?:what (?:about|if)|how about|instead|again|add|remove|also)\b|추가|빼 ?줘|다시|대신",
}
MEANINGS = {name: re.compile(pattern) for name, pattern in _MEANINGS.items()}
