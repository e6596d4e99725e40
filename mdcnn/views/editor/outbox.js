// Edits on their way to Python. Each is sent again until it has been taken: see draft.py.

const PATIENCE_MS = 250; // for an answer, before later edits follow anyway

class Outbox {
  constructor(send) {
    Object.assign(this, { send, token: null, first: 0, edits: [], sent: 0, timer: 0 });
  }

  /** Does the last drawing show every edit? */
  get isEmpty() {
    return !this.edits.length;
  }

  /** A new message would cut short the answer to the last, so edits wait a moment for that. */
  add(edit) {
    this.edits.push(edit);
    if (!this.sent) this.flush();
    else this.timer ||= setTimeout(() => this.flush(), PATIENCE_MS);
  }

  flush() {
    clearTimeout(this.timer);
    this.timer = 0;
    if (this.sent === this.edits.length) return;
    this.sent = this.edits.length;
    this.send({ token: this.token, first: this.first, edits: this.edits });
  }

  /** Drop the edits that a drawing shows. Gives false for a drawing that is out of date. */
  hear({ token, taken }) {
    if (token !== this.token) Object.assign(this, { token, first: taken, sent: 0 });
    if (taken < this.first) return false;
    this.edits = this.edits.slice(taken - this.first);
    this.sent = Math.max(this.sent - (taken - this.first), 0);
    this.first = taken;
    if (!this.sent) this.flush();
    return true;
  }
}
