"""A page around an embed. Its `ask(command, value)` gives the answer of the first frame, and `ready` awaits that."""

SCRIPT = """<script>
  const heard = (wanted) => new Promise((resolve) =>
    addEventListener("message", ({ source, data }) => source === frames[0] && wanted(data) && resolve(data)));
  const ready = heard((data) => ["ready", "failed"].includes(data.perihel));
  let asked = 0;
  function ask(command, value) {
    const id = ++asked;
    frames[0].postMessage({ perihel: command, value, id }, "*");
    return heard((data) => data.id === id);
  }
</script>"""


def course_page(markup):
    return f'<!doctype html><link rel="icon" href="data:,">{SCRIPT}<body style="margin: 0">{markup}'
