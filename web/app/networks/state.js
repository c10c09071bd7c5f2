// What the view of networks holds, and what the server tells it.

/**
 * @typedef {{name: string, share: number | null, written: [string, string][] | null, thumbnail: string}} Candidate
 * @typedef {{live: import("./geometry.js").Live, candidates: Candidate[], summary: string, description: string, legend: string, warnings: string[]}} Drawn
 * @typedef {import("../work.js").Work<typeof BLANK>} Work
 */

export const BLANK = {
  file: /** @type {import("../parts.js").Opened | null} */ (null),
  read: /** @type {import("../parts.js").Read} */ ({}),
  layout: "auto",
  candidate: 0,
  color: "",
  size: "",
  label: "",
  highlight: "",
  /** The nodes that the layout was made around, and those that have been dragged since. */
  pins: /** @type {Record<string, number[]>} */ ({}),
  moves: /** @type {Record<string, number[]>} */ ({}),
};

/** The request for the drawing that is shown, but for its moves. @param {typeof BLANK} state */
export function drawingOf({ file, read, layout, candidate, color, size, label, highlight, pins }) {
  return (
    file && {
      file: file.id,
      read,
      layouts: layout.split(" "),
      candidate,
      pins,
      color: color || null,
      size: size || null,
      label: label || null,
      highlight: highlight || null,
    }
  );
}
