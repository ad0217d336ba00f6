/** Why something failed, in the page's language and for the person using it. The server's own words are for details. */

import type { Failure } from "./api";
import { language } from "./text";

type Words = Record<typeof language, string>;

const NEEDS_OPERATOR: Words = {
  en: "The assistant is not set up to answer this. Whoever runs it can find the cause in the details.",
  ko: "설정 문제로 답할 수 없습니다. 운영자가 자세한 내용에서 원인을 확인할 수 있습니다.",
};
const UNREACHABLE: Words = {
  en: "The server is not answering. Try again in a moment.",
  ko: "서버가 응답하지 않습니다. 잠시 후 다시 시도해 주세요.",
};
const BUSY: Words = {
  en: "The assistant is busy just now. Wait a little, then try again.",
  ko: "지금 요청이 많습니다. 잠시 후 다시 시도해 주세요.",
};
const SLOW: Words = {
  en: "The answer took too long. Try again, or ask for less.",
  ko: "답변이 너무 오래 걸렸습니다. 다시 시도하거나 질문을 줄여 주세요.",
};
const KEY: Words = {
  en: "This server needs your own API key. Enter a valid one.",
  ko: "이 서버에서는 본인의 API 키가 필요합니다. 올바른 키를 입력해 주세요.",
};
const PROVIDER_DOWN: Words = {
  en: "The model's provider cannot be reached. Try again in a moment.",
  ko: "모델 제공자에 연결할 수 없습니다. 잠시 후 다시 시도해 주세요.",
};
const UNREADABLE: Words = {
  en: "The model's reply was empty or could not be read. Try again.",
  ko: "모델의 답변이 비어 있거나 읽을 수 없습니다. 다시 시도해 주세요.",
};
const OTHERWISE: Words = {
  en: "Something went wrong. Try again in a moment.",
  ko: "문제가 생겼습니다. 잠시 후 다시 시도해 주세요.",
};

const WORDS: Record<string, Words> = {
  CONNECTION_LOST: {
    en: "The connection to the server was lost. Check it and try again.",
    ko: "서버와 연결이 끊겼습니다. 연결을 확인하고 다시 시도해 주세요.",
  },
  UNSENT: { en: "This question has not been sent.", ko: "아직 보내지 못한 질문입니다." },
  HTTP_413: {
    en: "This is more than the proxy in front of the server takes. Attach a smaller file.",
    ko: "서버 앞의 프록시가 받을 수 있는 크기를 넘었습니다. 더 작은 파일을 첨부해 주세요.",
  },
  HTTP_502: UNREACHABLE,
  HTTP_503: UNREACHABLE,
  HTTP_504: UNREACHABLE,
  BAD_REQUEST: { en: "The server could not take this.", ko: "서버가 이 요청을 받을 수 없습니다." },
  TOO_LARGE: {
    en: "This is too much at once. Send less.",
    ko: "한 번에 보내기에는 너무 많습니다. 줄여서 보내 주세요.",
  },
  AGENT_FAILED: { en: "The assistant failed to answer.", ko: "어시스턴트가 답하지 못했습니다." },
  SIGN_IN_REQUIRED: {
    en: "Your session had ended, so this was not answered.",
    ko: "로그인이 만료되어 답하지 못했습니다.",
  },
  USER_CHANGED: { en: "Someone else has signed in.", ko: "다른 사용자가 로그인했습니다." },
  FORBIDDEN: { en: "You are not allowed to do this here.", ko: "여기에서는 허용되지 않는 요청입니다." },
  NOT_FOUND: {
    en: "This chat is not there. It may have been deleted.",
    ko: "대화를 찾을 수 없습니다. 삭제되었을 수 있습니다.",
  },
  LINK_GONE: {
    en: "This link does not open. It may have been revoked, or its chat deleted.",
    ko: "열 수 없는 링크입니다. 해제되었거나 대화가 삭제되었을 수 있습니다.",
  },
  LINK_CLOSED: {
    en: "This link draws on data that is not open to you, or that is no longer there.",
    ko: "볼 권한이 없거나 더 이상 없는 자료를 사용한 링크입니다.",
  },
  THREAD_BUSY: {
    en: "This chat is still answering somewhere else. Try again when it has finished.",
    ko: "이 대화는 다른 곳에서 아직 답하는 중입니다. 끝난 뒤 다시 시도해 주세요.",
  },
  RATE_LIMITED: {
    en: "You have sent many messages this minute. Wait a little.",
    ko: "짧은 시간에 너무 많이 보냈습니다. 잠시 기다려 주세요.",
  },
  BUDGET_SPENT: {
    en: "Today's answers for visitors are used up. Come back later.",
    ko: "오늘 방문자용 답변이 모두 소진되었습니다. 나중에 다시 와 주세요.",
  },
  SERVER_BUSY: BUSY,
  MODEL_RATE_LIMITED: BUSY,
  ROUTER_RATE_LIMITED: BUSY,
  STORE_UNAVAILABLE: {
    en: "Chats cannot be saved just now. Try again in a moment.",
    ko: "지금은 대화를 저장할 수 없습니다. 잠시 후 다시 시도해 주세요.",
  },
  invalid_keys: KEY,
  credentials_required: KEY,
  MODEL_AUTH: { en: "The model's provider refused the API key.", ko: "모델 제공자가 API 키를 거절했습니다." },
  ROUTER_AUTH: NEEDS_OPERATOR,
  MODEL_NOT_FOUND: NEEDS_OPERATOR,
  MODEL_QUOTA: NEEDS_OPERATOR,
  MODEL_BAD_REQUEST: NEEDS_OPERATOR,
  MODEL_UNREACHABLE: PROVIDER_DOWN,
  ROUTER_UNAVAILABLE: PROVIDER_DOWN,
  MODEL_SERVER_ERROR: {
    en: "The model's provider had a failure of its own. Try again in a moment.",
    ko: "모델 제공자 쪽에서 오류가 났습니다. 잠시 후 다시 시도해 주세요.",
  },
  MODEL_BAD_REPLY: UNREADABLE,
  ROUTER_BAD_REPLY: UNREADABLE,
  MODEL_UNAVAILABLE: { en: "The local model could not be loaded.", ko: "로컬 모델을 불러오지 못했습니다." },
  ALREADY_DECIDED: { en: "This was already decided.", ko: "이미 결정된 요청입니다." },
  PASSAGE_GONE: { en: "This passage is no longer there.", ko: "이 구절은 더 이상 없습니다." },
  CANCELLED: { en: "The answer was stopped.", ko: "답변을 멈췄습니다." },
  ROUTER_TIMEOUT: SLOW,
  MODEL_TIMEOUT: SLOW,
  TURN_TIMEOUT: SLOW,
  MODEL_REFUSED: {
    en: "The model would not answer this. Try other words.",
    ko: "모델이 답변을 거절했습니다. 다르게 물어봐 주세요.",
  },
  MODEL_NO_IMAGE: {
    en: "The model did not take the image. Ask without it.",
    ko: "모델이 이미지를 받지 않았습니다. 이미지 없이 물어봐 주세요.",
  },
  MODEL_STREAM_CUT: { en: "The answer broke off. Try again.", ko: "답변이 중간에 끊겼습니다. 다시 시도해 주세요." },
  MODEL_TOKEN_LIMIT: {
    en: "The answer grew too long. Ask for less.",
    ko: "답변이 너무 길어졌습니다. 질문을 줄여 주세요.",
  },
  MODEL_CONTEXT_TOO_LONG: {
    en: "This chat is too long for the model. Send less, or start a new chat.",
    ko: "대화가 모델이 읽기에 너무 깁니다. 내용을 줄이거나 새 대화를 시작해 주세요.",
  },
  SPEC_INVALID: {
    en: "The answer did not pass its check. Try again, or use other words.",
    ko: "답변이 검사를 통과하지 못했습니다. 다시 시도하거나 다르게 물어봐 주세요.",
  },
  FILE_UNREADABLE: { en: "A file could not be read.", ko: "파일을 읽을 수 없습니다." },
  TOOL_FAILED: { en: "A tool that the answer needed failed.", ko: "답변에 필요한 도구가 실패했습니다." },
  TOOL_LIMIT: {
    en: "The assistant could not find the answer. Ask something narrower.",
    ko: "답을 찾지 못했습니다. 범위를 좁혀 물어봐 주세요.",
  },
  INTERRUPTED: { en: "The answer was interrupted. Try again.", ko: "답변이 중단되었습니다. 다시 시도해 주세요." },
};

export const explain = ({ code }: Failure) => (WORDS[code] ?? OTHERWISE)[language];

/** For these the details name what the person sent, so they are not folded away. */
export const isTheirsToMend = ({ code }: Failure) => ["FILE_UNREADABLE", "TOO_LARGE", "BAD_REQUEST"].includes(code);
