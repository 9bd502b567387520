invoices <- read.csv("invoices.csv")
late <- invoices$days_open >= 30
fees <- sum(15 + 0.02 * invoices$amount[late])
cat("Fees due:", fees, "\n")
cat("Mean invoice:", mean(invoices$amount), "\n")
