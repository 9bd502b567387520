se = 0.37
margin = 1.96 * se
