// Preloaded into a worker. Its first workflow stands still in mid-step, as in a paused process, for longer than the
// five seconds that Temporal's SDK allows by default.
import { createHook } from 'node:async_hooks';
import { writeSync } from 'node:fs';
import { Script } from 'node:vm';
import { isMainThread } from 'node:worker_threads';

if (!isMainThread) {
  let isInWorkflow = false;
  const runInContext = Reflect.get(Script.prototype, 'runInContext');
  Script.prototype.runInContext = function (context, options) {
    isInWorkflow = Boolean(context.__temporal_args);
    try {
      return runInContext.call(this, context, options);
    } finally {
      isInWorkflow = false;
    }
  };

  const hook = createHook({
    before() {
      if (!isInWorkflow) return;
      hook.disable();
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5500);
      writeSync(1, `${JSON.stringify({ msg: 'Thawed' })}\n`);
    },
  }).enable();
}
