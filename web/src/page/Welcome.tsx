/** An empty thread: a greeting and starter cards, which ask the real agent. */

import {
  Calculator,
  ChartLine,
  ChartPie,
  Compass,
  type IconNode,
  MapPinned,
  MessageCircle,
  Plane,
  Workflow,
} from "lucide";
import { useContext } from "preact/hooks";
import type { Starter } from "./api";
import { Icon } from "./buttons";
import { Surroundings } from "./surroundings";
import { language, t } from "./text";
import type { Thread } from "./thread";

type Card = Starter & { icon?: IconNode; lang?: string; needsModel?: true };

const WEEKEND: Card = {
  icon: Compass,
  needsModel: true,
  lang: "ko",
  title: "내 취향에 맞는 주말 여행지 찾기",
  prompt: "내 취향에 맞는 주말 여행지를 찾고 싶어. 먼저 바다, 산, 도시, 시골 중에서 고르게 해 줘.",
};
const BUDGET: Card = {
  icon: ChartPie,
  lang: "ko",
  title: "생활비 한눈에 보기",
  prompt: "생활비를 원그래프로 보여 줘: 월세 60만 원, 식비 45만 원, 교통 12만 원, 여가 20만 원",
};
const DINNER: Card = {
  icon: Calculator,
  lang: "ko",
  title: "공정하게 밥값 나누기",
  prompt: "밥값 96,000원을 5명이 나누면 한 사람당 얼마야?",
};

const CARDS: Record<typeof language, Card[]> = {
  en: [
    {
      icon: ChartLine,
      title: "Watch savings grow",
      prompt: "If I save $400 a month at 4% a year, what will I have after 15 years?",
    },
    { icon: MapPinned, title: "Plan a trip", prompt: "Map a train trip: Amsterdam, Berlin, Prague, Vienna, Budapest" },
    { icon: Plane, title: "Turn an airplane", prompt: "Show pitch, roll and yaw on a 3D airplane with sliders." },
    {
      icon: Workflow,
      title: "Draw a process",
      prompt: "Draw our release flow: Draft → Review → Tests → Staging → Release",
    },
    DINNER,
    WEEKEND,
  ],
  ko: [
    WEEKEND,
    DINNER,
    {
      icon: ChartLine,
      title: "저축이 불어나는 모습 보기",
      prompt: "매달 50만 원을 연 4%로 10년 동안 모으면 얼마가 돼?",
    },
    {
      icon: MapPinned,
      title: "여행 동선 그려 보기",
      prompt: "동해안 여행 동선을 지도로 보여 줘: 속초, 강릉, 포항, 경주, 부산",
    },
    { icon: Plane, title: "비행기 직접 돌려 보기", prompt: "피치, 롤, 요를 슬라이더로 움직이는 3D 비행기로 보여 줘." },
    {
      icon: Workflow,
      title: "업무 흐름 정리하기",
      prompt: "휴가 절차를 순서도로 그려 줘: 신청 → 팀장 승인 → 인사팀 확인 → 완료",
    },
  ],
};

export function Welcome({ thread }: { thread: Thread }) {
  const { starters, model } = useContext(Surroundings).config;
  const cards: Card[] = starters ?? CARDS[language].map((card) => (card.needsModel && model.offer ? BUDGET : card));
  return (
    <div class="welcome">
      <div>
        <h2>{t.greeting}</h2>
        <p>{t.tagline}</p>
        <ul>
          {cards.map(({ icon = MessageCircle, lang, title, prompt }) => (
            <li key={title} lang={lang}>
              <button type="button" onClick={() => thread.ask(prompt)}>
                <Icon of={icon} />
                <b>{title}</b>
                {prompt !== title && <span>{prompt}</span>}
              </button>
            </li>
          ))}
        </ul>
      </div>
    </div>
  );
}
