import pandas as pd

invoices = pd.read_csv("invoices.csv")
late = invoices["days_open"] > 30
fees = (15 + 0.02 * invoices["amount"][late]).sum()
print("Fees due:", fees)
print("Mean invoice:", invoices["amount"].mean())
