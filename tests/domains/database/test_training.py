"""Training the reader. These need the `train` extra."""

import subprocess
import sys

import pytest

from domains.database.notation import written
from tests.support.paths import ROOT

pytest.importorskip("sqlglot")


@pytest.mark.parametrize(
    ("sql", "meaning"),
    [
        (
            "SELECT c.name FROM customers c JOIN invoices i USING (customer_id) GROUP BY c.customer_id "
            "ORDER BY count(*) DESC LIMIT 1",
            "show customers.name per customers order count(invoices) desc limit best",
        ),
        (
            "SELECT name FROM products WHERE product_id NOT IN (SELECT product_id FROM invoice_lines)",
            "show products.name where none has invoice_lines",
        ),
        (
            "SELECT sum(total) FROM invoices WHERE strftime('%Y', invoice_date) = '2024'",
            "show sum(invoices.total) where invoices.invoice_date = 2024",
        ),
        (
            "SELECT name FROM products WHERE price = (SELECT max(price) FROM products)",
            "show products.name order products.price desc limit best",
        ),
    ],
)
def test_a_statement_is_read_as_its_plainest_selection(domain, sql, meaning):
    from domains.database.training.statements import selections

    assert written(next(selections(sql, domain.schema, domain.planner))) == meaning


def test_the_command_makes_a_reader(encoder, tmp_path):
    pytest.importorskip("torch")
    from domains.database.reader.search import Search
    from domains.database.reader.weights import NETWORK, weights_in

    lines = (ROOT / "domains/examples/databases/exercises-1.jsonl").read_text(encoding="utf-8").splitlines()
    (few := tmp_path / "few.jsonl").write_text("\n".join(lines[:80]), encoding="utf-8")
    options = "--epochs", "12", "--encoder", encoder, "--output", tmp_path
    done = subprocess.run(
        [sys.executable, "-m", "domains.database.training", few, *options], capture_output=True, text=True, check=True
    )
    losses = [float(line.split()[-1]) for line in done.stdout.splitlines() if "loss" in line]
    assert losses[-1] < losses[0] / 2
    assert Search(tmp_path)
    assert NETWORK in weights_in(tmp_path)
