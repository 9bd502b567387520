# Does walking early shorten the stay after hip surgery? The data are simulated.
library(dplyr, warn.conflicts = FALSE)
source("R/cleaning.R")
source("R/summaries.R")

patients <- read_patients("data/patients.csv")
cat("Patients analysed:", nrow(patients), "\n")

arms <- summarise_arms(patients)
print(arms)
dir.create("out", showWarnings = FALSE)
write.csv(arms, "out/arms.csv", row.names = FALSE)

fit <- lm(log(days) ~ walking + age, data = patients)
summary(fit)
cat(sprintf("Ratio of stays: %.3f\n", exp(coef(fit)[["walking"]])))
shapiro.test(resid(fit))

library(ggplot2)
figure <- ggplot(arms, aes(arm, mean_days, ymin = mean_days - 2 * se, ymax = mean_days + 2 * se)) +
  geom_col(fill = "grey70") +
  geom_errorbar(width = 0.2) +
  labs(x = "Arm", y = "Days in hospital")
ggsave("out/stays.png", figure, width = 6, height = 3, dpi = 110)
