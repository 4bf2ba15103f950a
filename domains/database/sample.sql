-- Leaf & Kettle, an invented tea shop. Its orders are drawn by a fixed sequence, so every copy is the same.
CREATE TABLE employees (
    employee_id INTEGER PRIMARY KEY, first_name TEXT, last_name TEXT, job_title TEXT,
    manager_id INTEGER REFERENCES employees, hire_date DATE, salary INTEGER);
CREATE TABLE customers (
    customer_id INTEGER PRIMARY KEY, name TEXT, city TEXT, country TEXT, email TEXT,
    support_rep_id INTEGER REFERENCES employees);
CREATE TABLE categories (category_id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE products (
    product_id INTEGER PRIMARY KEY, name TEXT, category_id INTEGER REFERENCES categories,
    price NUMERIC(8, 2), cost NUMERIC(8, 2), stock INTEGER);
CREATE TABLE invoices (
    invoice_id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, invoice_date DATE, paid_date DATE,
    payment_method TEXT, shipping NUMERIC(8, 2), total NUMERIC(8, 2));  -- the total includes shipping
CREATE TABLE invoice_lines (
    invoice_line_id INTEGER PRIMARY KEY, invoice_id INTEGER REFERENCES invoices, product_id INTEGER REFERENCES products,
    unit_price NUMERIC(8, 2), quantity INTEGER);

INSERT INTO employees VALUES
    (1, 'Odile', 'Marsh', 'Owner', NULL, '2019-04-01', 61000),
    (2, 'Tariq', 'Lindqvist', 'Sales Manager', 1, '2020-09-14', 48500),
    (3, 'Bea', 'Okafor', 'Sales Agent', 2, '2022-02-07', 36200),
    (4, 'Emil', 'Navarro', 'Sales Agent', 2, '2023-06-19', 33900),
    (5, 'Yuki', 'Brandt', 'Packer', 1, '2024-01-08', 29400);
INSERT INTO customers VALUES
    (1, 'Hanna Vogel', 'Berlin', 'Germany', 'hanna@example.com', 3),
    (2, 'Café Morgenrot', 'Hamburg', 'Germany', 'orders@morgenrot.example', 2),
    (3, 'Jonas Keller', 'Munich', 'Germany', NULL, 4),
    (4, 'Lena Busch', 'Berlin', 'Germany', 'lena@example.org', 3),
    (5, 'Hotel Lindenblatt', 'Cologne', 'Germany', 'kitchen@lindenblatt.example', 2),
    (6, 'Mats Richter', 'Leipzig', 'Germany', 'mats@example.com', 4),
    (7, 'Camille Faure', 'Lyon', 'France', 'camille@example.org', 3),
    (8, 'Salon Bergamote', 'Paris', 'France', 'salon@bergamote.example', 2),
    (9, 'Hugo Perrin', 'Paris', 'France', NULL, 4),
    (10, 'Priya Nair', 'Leeds', 'United Kingdom', 'priya@example.com', 3),
    (11, 'The Copper Pot', 'Bristol', 'United Kingdom', 'hello@copperpot.example', 2),
    (12, 'Owen Pryce', 'Cardiff', 'United Kingdom', 'owen@example.net', 4),
    (13, 'Sanne de Wit', 'Utrecht', 'Netherlands', 'sanne@example.org', 3),
    (14, 'Daan Visser', 'Rotterdam', 'Netherlands', 'daan@example.com', 4),
    (15, 'Inês Carvalho', 'Porto', 'Portugal', 'ines@example.net', 3),
    (16, 'Marta Ruiz', 'Valencia', 'Spain', NULL, 4),
    (17, 'Nora Tremblay', 'Montreal', 'Canada', 'nora@example.com', 3),
    (18, 'Sam Whitlock', 'Halifax', 'Canada', 'sam@example.org', 4),
    (19, 'Pablo Serra', 'Madrid', 'Spain', 'pablo@example.com', 3),
    (20, 'Greta Sommer', 'Dresden', 'Germany', 'greta@example.net', NULL);
INSERT INTO categories VALUES (1, 'Black Tea'), (2, 'Green Tea'), (3, 'Herbal'), (4, 'Teaware'), (5, 'Gifts');
INSERT INTO products VALUES
    (1, 'Assam Breakfast', 1, 7.50, 3.10, 140), (2, 'Earl Grey', 1, 8.20, 3.40, 95),
    (3, 'Darjeeling First Flush', 1, 16.90, 8.75, 22), (4, 'Smoky Lapsang', 1, 9.80, 4.20, 0),
    (5, 'Sencha', 2, 11.40, 5.05, 64), (6, 'Jasmine Pearls', 2, 14.60, 6.90, 38), (7, 'Matcha', 2, 24.00, 12.30, 17),
    (8, 'Peppermint', 3, 5.30, 1.80, 180), (9, 'Chamomile', 3, 5.60, 1.95, 120), (10, 'Rooibos Vanilla', 3, 6.75, 2.40, 73),
    (11, 'Glass Teapot', 4, 32.00, 14.50, 12), (12, 'Iron Kettle', 4, 68.50, 37.00, 4),
    (13, 'Bamboo Whisk', 4, 13.25, 4.60, 0), (14, 'Stoneware Mug', 4, 12.00, 4.10, 56),
    (15, 'Tasting Box', 5, 29.90, 13.20, 31), (16, 'Winter Hamper', 5, 54.00, 27.80, 9);

CREATE TEMP TABLE draws AS
    WITH RECURSIVE run(n, x) AS (SELECT 1, 20240229 UNION ALL SELECT n + 1, x * 48271 % 2147483647 FROM run WHERE n < 1800)
    SELECT n, x FROM run;
INSERT INTO invoices
    SELECT n, 1 + x / 7 % 18, date('2023-01-02', (n * 2.39 + x % 3) || ' days'),
        CASE WHEN x / 11 % 14 THEN date('2023-01-02', (n * 2.39 + x % 3 + x / 13 % 25) || ' days') END,
        CASE x / 17 % 5 WHEN 0 THEN 'Cash' WHEN 1 THEN 'Bank Transfer' ELSE 'Card' END,
        CASE x / 19 % 3 WHEN 0 THEN 0 WHEN 1 THEN 4.90 ELSE 8.50 END, NULL
    FROM draws WHERE n <= 600;
INSERT INTO invoice_lines (invoice_id, product_id, unit_price, quantity)
    SELECT (n + 2) / 3, product_id, CASE WHEN x / 29 % 8 THEN price ELSE round(price * 0.9, 2) END, 1 + x / 31 % 4
    FROM draws JOIN products ON product_id = 1 + x / 23 % 15 WHERE n % 3 = 0 OR x / 37 % 5 < 3 ORDER BY n;
UPDATE invoices SET total = round(shipping + lines.amount, 2)
    FROM (SELECT invoice_id, sum(unit_price * quantity) AS amount FROM invoice_lines GROUP BY invoice_id) AS lines
    WHERE lines.invoice_id = invoices.invoice_id;
