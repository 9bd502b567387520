# Ozone in New York: missing values, monthly summaries, a regression and a bootstrap.
write.csv(airquality, "air.csv", row.names = FALSE)
air <- read.csv("air.csv")
n.rows <- nrow(air)
n.missing <- colSums(is.na(air))
air$Month <- factor(air$Month, labels = c("May", "Jun", "Jul", "Aug", "Sep"))
air$temp.c <- (air$Temp - 32) * 5 / 9

mean.ozone <- mean(air$Ozone, na.rm = TRUE)
sd.ozone <- sd(air$Ozone, na.rm = TRUE)
quartiles <- quantile(air$Ozone, c(0.25, 0.5, 0.75), na.rm = TRUE)
complete <- na.omit(air)
n.complete <- nrow(complete)

monthly <- aggregate(cbind(Ozone, Wind) ~ Month, complete, mean)
days <- table(complete$Month)
correlations <- cor(complete[, c("Ozone", "Solar.R", "Wind", "Temp")])

fit <- lm(log(Ozone) ~ Wind + temp.c + I(Wind^2) + Month, air)
coefs <- coef(fit)
intervals <- confint(fit)
r.squared <- summary(fit)$r.squared
residual.sum <- sum(residuals(fit))
forecast <- predict(fit, data.frame(Wind = c(5, 12), temp.c = c(30, 18), Month = c("Jul", "May")))

hot <- complete$Ozone[complete$Temp > 85]
mild <- complete$Ozone[complete$Temp <= 85]
test <- t.test(hot, mild)

set.seed(2024)
n.boot <- 200
medians <- numeric(n.boot)
for (b in seq_len(n.boot)) {
  resample <- sample(complete$Ozone, replace = TRUE)
  medians[b] <- median(resample)
}
boot.se <- sd(medians)
boot.interval <- quantile(medians, c(0.025, 0.975))

plot(complete$Temp, complete$Ozone)
print(summary(fit))
