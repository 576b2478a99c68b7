-- Variables that double in each round are refused long before they fill the memory.
SET hivevar:a=${b};
SET hivevar:b=x${a}${a};
SELECT "${a}";
--> FAILED: variables refer to one another more than 1000000 times
