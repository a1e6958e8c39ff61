import { Section } from "@/components/calibration/common/section";
import { SideBadge } from "@/components/calibration/common/side-badge";
import { ProjectLink, TraceLink, TracesLink } from "@/components/charts/links";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Table } from "@/components/ui/table";
import type { PeopleReport } from "@/lib/core/contracts/calibration";
import { formatCount, plural } from "@/lib/core/format";

const TITLE = "Likely label errors";

export function Suspects({ people: { suspects, suspectCount }, canRule }: { people: PeopleReport; canRule: boolean }) {
  if (suspectCount === 0)
    return (
      <Section
        title={TITLE}
        meaning="There are none. A label is listed here if every judge and every other labeller disagrees with it, and the trace has no ruling."
      />
    );
  return (
    <Section
      flush
      title={TITLE}
      meaning={
        <>
          Every judge and every other labeller disagrees with{" "}
          <TracesLink filter={{ suspect: "true" }}>{plural(suspectCount, "label")}</TracesLink>. The labeller may be the
          one who is right, so nothing changes until a reviewer rules.
        </>
      }
      note={`${suspectCount > suspects.length ? `These are the first ${formatCount(suspects.length)}. ` : ""}If you correct only the labels that judges disagree with, the judges look better than they are, because errors that labels and judges share are not found.`}
    >
      <Table>
        <thead>
          <tr>
            <th>Trace</th>
            <th>Labeller</th>
            <th>Said</th>
            <th>Against it</th>
            {canRule && (
              <th>
                <span className="sr-only">Action</span>
              </th>
            )}
          </tr>
        </thead>
        <tbody className="whitespace-nowrap">
          {suspects.map(({ id, title, labeller, answer, judges, colleagues }, place) => (
            <tr key={place}>
              <td className="w-full max-w-0">
                <TraceLink plain id={id} className="block truncate [a&]:hover:underline">
                  <VisibleText text={title || "Untitled"} />
                </TraceLink>
              </td>
              <td className="max-w-48 truncate">{labeller}</td>
              <td>
                <SideBadge byPerson answer={answer} />
              </td>
              <td className="text-muted">
                {[judges > 0 && plural(judges, "judge"), colleagues > 0 && plural(colleagues, "colleague")]
                  .filter(Boolean)
                  .join(" and ")}
              </td>
              {canRule && (
                <td>
                  <ProjectLink path={`inbox/${encodeURIComponent(id)}`}>Rule on it</ProjectLink>
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}
