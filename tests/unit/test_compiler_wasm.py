"""Runs WebAssembly objects under Node, for this file and for the other tests of the compiler."""

import base64
import json
import subprocess

import numpy as np

from perihel.compiler.wasm import compile_wasm
from perihel.engine.kernel import Field, Record, Size
from perihel.engine.kernel.variant import Variant

# Instantiation fails if the object imports anything but the memory.
RUNNER = """
const { code, blocks, calls } = JSON.parse(require("fs").readFileSync(0));
const memory = new WebAssembly.Memory({ initial: 1024 });
const compiled = new WebAssembly.Module(Buffer.from(code, "base64"));
const { exports } = new WebAssembly.Instance(compiled, { env: { __linear_memory: memory } });
const bytes = Buffer.from(memory.buffer);
let top = 8;
const spans = blocks.map((block) => [top, (top += bytes.write(block, top, "base64"))]);
for (const [name, records] of calls) exports[name](...records.map((k) => spans[k][0]));
console.log(JSON.stringify(spans.map(([start, end]) => bytes.toString("base64", start, end))));
"""


def run_in_wasm(calls):
    """Each call is a variant and its records, which are changed in place."""
    numbers = {record: k for k, record in enumerate(dict.fromkeys(r for _, records in calls for r in records))}
    request = {
        "code": base64.b64encode(compile_wasm(dict.fromkeys(variant for variant, _ in calls))).decode(),
        "blocks": [base64.b64encode(record._block).decode() for record in numbers],
        "calls": [[variant.name, [numbers[record] for record in records]] for variant, records in calls],
    }
    node = subprocess.run(["node", "-e", f"{{{RUNNER}}}"], input=json.dumps(request), capture_output=True, text=True)
    assert node.returncode == 0, node.stderr
    for record, block in zip(numbers, json.loads(node.stdout), strict=True):
        record._block[:] = np.frombuffer(base64.b64decode(block))


def bits(array):
    """These tell 0 from -0, but not one NaN from another: WebAssembly leaves that open."""
    return np.where(np.isnan(array), np.nan, array).view(np.uint64)


def assert_same_bits(first, second):
    for name in first.SLOTS:
        np.testing.assert_array_equal(bits(first.array(name)), bits(second.array(name)), err_msg=name)


class Row(Record):
    length = Size(padded=True)
    x = Field(length)


def double(row):
    row.x *= 2


def clear(row):
    row.x = 0.0


def test_one_object_exports_each_variant_and_works_in_place():
    rows = Row(length=3), Row(length=101)
    for row in rows:
        row.x = 1.5
    variants = Variant(double, (Row,), (("capacity", 72),)), Variant(clear, (Row,), (("capacity", 2216),))
    run_in_wasm([(variant, [row]) for variant, row in zip(variants, rows, strict=True)])
    assert [row.x.tolist() for row in rows] == [[3.0] * 3, [0.0] * 101]
