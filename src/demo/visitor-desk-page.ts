export const deskPage: string = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Your turn · Doorsill demo</title>
<style>
  :root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
  body { max-width: 780px; margin: 10vh auto; padding: 0 20px; background: light-dark(#f5f5f3, #0e0f10); }
  h1 { margin: 0; font-size: 22px; }
  h2 { margin: 0; font-size: 15px; }
  p { margin: 6px 0 24px; color: light-dark(#606268, #9fa3a9); }
  main { display: grid; grid-template-columns: repeat(auto-fit, minmax(280px, 1fr)); gap: 16px; }
  form { display: grid; gap: 14px; padding: 20px; border: 1px solid #8883; border-radius: 12px; background: light-dark(#fff, #161719); }
  label { display: grid; gap: 4px; font-size: 13px; }
  input, select, textarea, button { padding: 8px 10px; border: 1px solid #8886; border-radius: 7px; background: Canvas; font: inherit; font-size: 14px; }
  button { border: 0; background: #0d6d66; color: #fff; cursor: pointer; }
</style>
<h1>Your turn</h1>
<p>Act in the stand-ins. Each form sends a signed webhook, and opens its topic in Doorsill.
The agents are scripted, so they hear you but have little to say.</p>
<main>
  <form method="post" action="delegate" target="_blank">
    <h2>Linear: delegate an issue</h2>
    <label>Title <input name="title" required maxlength="200" value="Search ignores plurals"></label>
    <label>Description <textarea name="description" rows="4">"Cakes" finds nothing, though "cake" does.</textarea></label>
    <button>Delegate</button>
  </form>
  <form method="post" action="review" target="_blank">
    <h2>GitHub: review a pull request</h2>
    <label>Verdict <select name="verdict">
      <option value="changes_requested">Request changes<option value="approved">Approve<option value="commented">Comment
    </select></label>
    <label>Review <textarea name="body" rows="4" required>Please round once, at the end.</textarea></label>
    <button>Submit review</button>
  </form>
</main>`;
