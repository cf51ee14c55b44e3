"""The disposable Python worker."""

import json

from perihel.engine import load

RUN = """async (source) => {
  const root = globalThis.unpackSite ? "bundle://site/" : "./";
  return (await (await import(`${root}assets/start/interpreter.js`)).loadPyodide()).runPythonAsync(source);
}"""

TRIAL = '''
import asyncio, json
from perihel.ui.workers import Worker, WorkerError, WorkerStopped

async def failure(call):
    try:
        await call
    except WorkerError as error:
        return [error.kind, str(error)]

SOURCE = """
import sys, types
from perihel.engine import load
def orbit(until):
    simulation = load("figure-eight", integrator="yoshida4", step=1e-3)
    print("on", simulation.backend)
    for part in (1, 2):
        simulation.advance_to(until * part / 2)
        yield simulation.time
    return simulation.positions
sys.modules["trial"] = types.SimpleNamespace(orbit=orbit)
"""
LOOP = """
for count in range(50): print(count)
while True: pass
"""

first, second, found, printed, messages = Worker(), Worker(), {}, [], []
stuck = asyncio.Event()
endless = second.call("builtins:exec", [LOOP, {}], on_print=lambda text: "49" in text and stuck.set())
endless = asyncio.ensure_future(failure(endless))
await first.ready()
await first.call("builtins:exec", [SOURCE, {}])
await stuck.wait()
found["positions"] = await first.call("trial:orbit", {"until": 2.0}, messages.append, printed.append)
found["errors"] = [await failure(first.call(*call)) for call in [("math:sqrt", ["x"]), ("sys:exit", [3])]]
found["origin"] = await first.call("builtins:eval", ["__import__('js').origin", {}])
second.terminate()
found["stopped"] = await endless

flood = asyncio.ensure_future(first.call("builtins:exec", ["while True: print(1)", {}], on_print=printed.append))
while "Output ends here" not in printed[-1]:
    await asyncio.sleep(0.05)
flood.cancel()
found["afresh"] = await failure(first.call("trial:orbit"))
first.terminate()
json.dumps(found | {"messages": messages, "printed": "".join(printed)})
'''


def test_workers_compute_report_and_can_be_stopped(page):
    found = json.loads(page.evaluate(RUN, TRIAL))
    native = load("figure-eight", integrator="yoshida4", step=1e-3)
    native.advance_to(2.0)
    assert found["positions"] == native.positions.tolist()
    assert found["messages"] == [1.0, 2.0]
    assert found["printed"].startswith("on compiled\n1\n1\n")
    assert len(found["printed"]) < 101_000
    assert [kind for kind, _ in found["errors"]] == ["TypeError", "SystemExit"]
    assert found["origin"] == "null"
    assert found["stopped"][0] == "Stopped"
    assert found["afresh"] == ["ModuleNotFoundError", "No module named 'trial'"]
