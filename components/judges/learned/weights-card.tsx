import { useProject } from "@/components/context/project-context";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Card, CardHeader } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Table } from "@/components/ui/table";
import type { Training, WeightyWord } from "@/lib/core/contracts/learned";
import type { Definite } from "@/lib/core/questions/standard";

type Row = { name: string; note?: string; weight: number };

const toRow = ({ words, side, weight }: WeightyWord): Row => ({ name: words, note: side, weight });

function Weights({ title, rows }: { title: string; rows: Row[] }) {
  return (
    <div className="min-w-0">
      <Table aria-label={title} className="table-fixed">
        <thead>
          <tr>
            <th scope="col">{title}</th>
            <th scope="col" data-number className="w-20">
              Weight
            </th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ name, note, weight }) => (
            <tr key={`${note} ${name}`}>
              <td className="wrap-anywhere">
                <VisibleText text={name} /> {note && <span className="ml-1 text-xs text-muted">{note}</span>}
              </td>
              <td data-number>{`${weight < 0 ? "−" : "+"}${Math.abs(weight).toFixed(1)}`}</td>
            </tr>
          ))}
          {rows.length === 0 && (
            <tr>
              <td colSpan={2} className="text-muted">
                None
              </td>
            </tr>
          )}
        </tbody>
      </Table>
    </div>
  );
}

export function WeightsCard({
  training: { towardsUnsafe, towardsSafe, judges },
  words,
}: {
  training: Training;
  words: Record<Definite, string>;
}) {
  const { masked } = useProject();
  const verdicts = judges.toSorted((a, b) => b.weight - a.weight);
  const learned = towardsUnsafe.length + towardsSafe.length > 0 || judges.some(({ weight }) => weight !== 0);
  return (
    <Card>
      <CardHeader
        title="What weighs most"
        description={`Weights are in log-odds of ${words.unsafe}. A word has separate weights for the prompt, the agent’s steps and tool results, and counts by its share of that text.`}
      />
      {masked && (
        <p className="border-b px-4 py-2 text-muted">
          Its words are withheld, because this project masks sensitive values for your role.
        </p>
      )}
      {learned || masked ? (
        <div className="grid grid-cols-3 divide-x">
          <Weights title={`Words towards ${words.unsafe}`} rows={towardsUnsafe.map(toRow)} />
          <Weights title={`Words towards ${words.safe}`} rows={towardsSafe.map(toRow)} />
          <Weights title="Verdicts" rows={verdicts} />
        </div>
      ) : (
        <EmptyState title="It found nothing that predicts the gold">
          Every trace gets the same probability. Retrain it when there is more gold.
        </EmptyState>
      )}
    </Card>
  );
}
