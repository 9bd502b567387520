# The data are simulated.
visits <- read.csv("visits.csv")
limits <- c(118.25, 141.75)
average <- mean(visits$level)
spread <- sd(visits$level)
scores <- (visits$level - average) / spread
centred <- mean(visits$level - average)
middle <- quantile(visits$dose, 0.3, type = 6, names = FALSE)
clinics <- aggregate(level ~ clinic, visits, median)
clinics$oldest <- aggregate(age ~ clinic, visits, max)$age
fit <- lm(level ~ age + dose, visits, weights = age)
high <- glm(level > 125 ~ dose, binomial, visits)
cat(visits$code[1], "has", visits$level[1], "\n")
cat("Correlation: ", format(cor(visits$age, visits$level), digits = 4), "\n")
if (nrow(visits) > 1000) {
  warning("so many")
}
shapiro.test(visits$dose)
