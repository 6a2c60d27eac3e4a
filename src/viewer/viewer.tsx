// The verdicts, and the run that is chosen among them.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Page, Recording } from "../report/page/data.js";
import { Run, type RunProps } from "./run.js";
import { Verdicts } from "./verdicts.js";

interface ViewerProps {
  readonly page: Page;
  /** The name of the check whose run is shown first. By default, the first that is violated. */
  readonly initialCheck?: string;
  readonly extra?: RunProps["extra"];
}

export function Viewer({ page, initialCheck, extra }: ViewerProps): JSX.Element {
  const [choice, choose] = useState<Recording>();
  const runs = page.checks.flatMap(({ name, runs }) =>
    runs.map((recording, index) => ({
      name,
      recording,
      label: runs.length > 1 ? `${name}, ${index + 1} of ${runs.length}` : name,
    })),
  );
  const chosen =
    runs.find(({ recording }) => recording === choice) ??
    runs.find(({ name }) => name === initialCheck) ??
    runs.find(({ recording }) => recording.ending.isViolation) ??
    runs.at(0);
  return (
    <div class={chosen ? "viewer with-run" : "viewer"}>
      <Verdicts page={page} chosen={chosen?.recording} onChoose={choose} />
      {chosen && (
        // The key resets the filters for another check's run, but keeps them and the focus while a simulation grows.
        <Run
          key={`${page.model} ${chosen.label}`}
          recording={chosen.recording}
          check={chosen.label}
          files={page.files}
          extra={extra}
        />
      )}
    </div>
  );
}
