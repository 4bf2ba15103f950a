"""Rows with nothing below them count as zero, and two tables below one do not multiply each other."""

import pytest

VET = """
CREATE TABLE owners (id INTEGER PRIMARY KEY, name TEXT, town TEXT);
CREATE TABLE pets (id INTEGER PRIMARY KEY, owner_id INT REFERENCES owners, name TEXT, kind TEXT);
CREATE TABLE visits (id INTEGER PRIMARY KEY, pet_id INT REFERENCES pets, fee INT);
CREATE TABLE payments (id INTEGER PRIMARY KEY, owner_id INT REFERENCES owners, amount INT);
INSERT INTO owners VALUES (1, 'Ann', 'York'), (2, 'Bo', 'York'), (3, 'Cy', 'Hull'), (4, 'Di', 'Bath');
INSERT INTO pets VALUES (1, 1, 'Rex', 'dog'), (2, 1, 'Tom', 'cat'), (3, 2, 'Fay', 'cat'), (4, 4, 'Gus', 'dog');
INSERT INTO visits VALUES (1, 1, 10), (2, 1, 20), (3, 2, 5), (4, 4, 8);
INSERT INTO payments VALUES (1, 1, 30), (2, 1, 4), (3, 3, 9)
"""


@pytest.mark.parametrize(
    ("meaning", "rows"),
    [
        ("show owners where count(pets) < 2", {("Bo",), ("Cy",), ("Di",)}),
        ("show owners where count(pets) < 2 and has pets", {("Bo",), ("Di",)}),
        ("show owners where count(pets) = 0", {("Cy",)}),
        ("show pets order count(visits) limit best", {("Fay",)}),
        ("show owners order count(visits) limit best", {("Bo",), ("Cy",)}),
        ("show town, count(pets) order count(pets) limit 2", {("Hull", 0), ("Bath", 1)}),
        ('show owners where kind = "dog" and town = "York" order count(pets) limit best', {("Bo",)}),
        ('show owners where kind = "cat" and count(visits) < 1', {("Bo",), ("Cy",), ("Di",)}),
        ("show owners where amount > 5 order count(pets) limit best", {("Cy",)}),
        ("avg of show count(visits) per pets", {(1,)}),
        ('show owners, sum(fee), sum(amount) where town = "York"', {("Ann", 35, 34), ("Bo", None, None)}),
        ("show town, count(pets), count(payments)", {("York", 3, 2), ("Hull", 0, 1), ("Bath", 1, 0)}),
    ],
)
def test_rows(opened, new_database, meaning, rows):
    assert set(map(tuple, opened(new_database(), VET).rows(meaning))) == rows
