/** What the device, the worker and the page scripts pass to each other. */

/** Names one document, and starts the id of each of its elements. The worker sets it. */
declare var documentTag: string;

/** The latest fields that have been password fields, whatever they are now. */
declare var passwordFields: Set<HTMLInputElement>;

type Problem = { code: string; message: string; remedy: string };
type Point = { x: number; y: number };
type ViewKind = "snapshot" | "text" | "dom";
type Query = { text?: string; role?: string; selector?: string; visible_only: boolean };
type Upload = { name: string; type: string; content: string };
type Key = { key: string; code: string; key_code: number; text: string; modifiers: number };
type Clip = Point & { width: number; height: number; scale: number };

/** A frame element: its id, its index in `window` (-1 in a shadow root) and its source. */
type FrameRef = { id: string; index: number; src: string };

type Expectation = {
  text?: string;
  text_gone?: string;
  url_contains?: string;
  selector?: string;
  timeout_ms: number;
};

type TabFacts = {
  id: number;
  url: string;
  title: string;
  active: boolean;
  loading: boolean;
  in_group: boolean;
  shared: boolean;
  owner_page: boolean;
};

type Question = { tab: TabFacts } | { read: string } | { act: string };
type Domain = { host: string; with_subdomains: boolean; port?: number };
type Target = { tab: number; element?: string; expect?: Expectation; allowed?: Domain[] };
