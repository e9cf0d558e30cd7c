CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, city TEXT, note TEXT, balance INTEGER);
WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 50)
INSERT INTO customers
SELECT n, 'Customer ' || n,
  CASE n % 3 WHEN 0 THEN 'Oslo' WHEN 1 THEN 'Kyoto' ELSE 'Nairobi' END,
  CASE n % 5 WHEN 0 THEN 'Pays late' ELSE '' END,
  n * 37
FROM numbers;
