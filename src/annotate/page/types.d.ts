// What the server sends and takes. `view.rs` and `entry.rs` are the other side.

type Verdict = "accept" | "reject" | "unsure";
type QueueName = "issue" | "clean" | "rule" | "finding" | "candidate" | "dispute";

interface Span {
  file_path: string;
  start_line: number;
  end_line: number;
}

/** A missing change has no lines, and a reviewer's finding may have no file either. */
interface LooseSpan {
  file_path: string | null;
  start_line: number | null;
  end_line: number | null;
}

interface Changes {
  title?: string;
  description?: string;
  severity?: string;
  place?: Span;
}

interface Choice {
  verdict: Verdict;
  reason?: string;
  changes?: Changes;
  same_as?: string;
}

interface Cast extends Choice {
  annotator: string;
}

interface Wording {
  title: string;
  description: string;
  severity: string;
  family: string;
  place: Span | null;
}

type Action =
  | ({ action: "vote" | "settle"; subject: string } & Choice)
  | ({ action: "add"; case: string; finding?: string; changes?: Changes } & Wording)
  | { action: "undo"; entry: string };

interface Item {
  subject: string;
  queue: QueueName;
  /** Null for a disputed finding of which the logs hold only the votes. */
  repo: string | null;
  case: string | null;
  title: string;
  tags: string[];
  mine: Cast | null;
  /** Those of this annotator's last accept, which a later unsure or reject does not lose. */
  corrections: Changes;
  /** Why it needs no vote. */
  moot: string | null;
  dispute: { votes: Cast[]; settlement: Cast | null; agreed: Changes } | null;
}

interface Agreement {
  queue: QueueName;
  annotators: [string, string];
  shared: number;
  raw: number;
  kappa: number | null;
}

interface Entry extends Partial<Choice> {
  id: string;
  action: string;
  subject?: string;
  finding?: string;
  title?: string;
}

interface State {
  annotator: string;
  items: Item[];
  agreement: Agreement[];
  last: Entry | null;
  warnings: string[];
  /** What else the decision that was just recorded has done. */
  notes?: string[];
}

interface Row {
  old?: number;
  new?: number;
  text: string;
  /** In a whole file, a line that the diff does not show. */
  isOutside?: boolean;
}

interface DiffFile {
  path: string;
  rows: Row[];
}

interface TestRun {
  tests: string[];
  failure?: string | null;
}

interface Issue extends LooseSpan {
  file_path: string;
  kind: string;
  origin: string;
  operator: string | null;
  rule_id: string | null;
  family: string;
  severity: string;
  title: string;
  description: string;
  problematic_code_snippet: string | null;
  also_at: Span[];
  evidence: (Span & { note: string })[];
  checks: Record<string, string>;
  tier?: string;
  check_notes?: Record<string, string>;
  model?: string;
  second_opinion?: { model: string; agrees: boolean; reason: string };
  edit: object | null;
  fixed_by?: object;
  comment_url?: string;
  behavioural_oracle?: TestRun;
  hidden_test?: TestRun & { code: string };
  attached_test?: TestRun & { path: string; content: string; model?: string };
  grade?: string;
  reasons?: string[];
  findings?: { message: string }[];
  later_change?: { commit: string; title: string; days_later: number };
}

interface Rule {
  title: string;
  objective: string;
  success_criteria: string;
  failure_criteria: string;
  language?: string | null;
  scope?: { paths?: string[]; except?: string[] };
  evidence?: {
    measured?: { complying: number; violating: number } | null;
    enforced_by?: string | null;
    sources?: { basis: string; file_path: string; line: number; quote: string }[];
  };
}

interface Known extends LooseSpan {
  subject: string;
  title: string;
  description: string;
}

interface Detail {
  pr: { number: number | null; title: string; body: string } | null;
  known: Known[];
  issue?: Issue;
  raised_by?: "annotator" | "reviewer" | "model" | null;
  fix?: DiffFile[] | null;
  later_diff?: DiffFile[] | null;
  rule?: Rule | null;
  /** How many of the key's issues break the rule. */
  violations?: number;
  finding?: LooseSpan & { key: string; message: string };
  /** The issue that this annotator has made of the finding. */
  added?: (Known & Omit<Wording, "place">) | null;
}

/** What the panel's cards can do. */
interface Handlers {
  visit(span: LooseSpan): void;
  pick(index: number, click: MouseEvent): void;
}

/** What is on the screen. */
interface Screenful {
  item: Item;
  detail: Detail;
  diff: DiffFile[];
}
