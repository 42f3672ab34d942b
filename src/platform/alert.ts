/** Something that an operator has to look at. Raising it again replaces the one with its ID. */
export interface Alert {
  id: string;
  message: string;
  remedy: string;
}

/** A provider names the teams that the app has lost only by their IDs, and shows the app no more of them. */
export interface AccessAlert extends Alert {
  lostTeamIds?: string[];
}
