/** Something that an operator has to look at. Raising it again replaces the one with its ID. */
export interface Alert {
  id: string;
  message: string;
  remedy: string;
}
