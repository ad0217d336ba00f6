import { Follower } from "../live/follower";

export type Live = typeof Follower;
Object.assign(window, { touchable_live: Follower });
