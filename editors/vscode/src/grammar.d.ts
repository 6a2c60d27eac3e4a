/** At one place, an earlier pattern wins. */
export declare const GRAMMAR: {
  scopeName: string;
  patterns: (
    | {
        name: string;
        begin: string;
        end: string;
        match?: undefined;
      }
    | {
        begin?: undefined;
        end?: undefined;
        name: string;
        match: string;
      }
  )[];
};
