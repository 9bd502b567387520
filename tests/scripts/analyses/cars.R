# Cars: factors, a logistic regression and principal components.
write.csv(mtcars, "cars.csv")
cars <- read.csv("cars.csv", row.names = 1)
cars$power <- cars$hp / cars$wt
cars$gearbox <- factor(cars$am, 0:1, c("automatic", "manual"))

heaviest <- rownames(cars)[which.max(cars$wt)]
top <- head(cars[order(-cars$power), c("hp", "wt", "power")], 5)
by.cyl <- aggregate(mpg ~ cyl + gearbox, cars, mean)
counts <- table(cars$cyl, cars$gearbox)
shares <- prop.table(counts, 1)
independence <- suppressWarnings(chisq.test(counts))

economy <- lm(mpg ~ wt * gearbox + factor(cyl), cars)
effects <- coef(economy)
p.values <- summary(economy)$coefficients[, 4]
leverage <- hatvalues(economy)

logistic <- glm(am ~ wt + hp, binomial, cars)
odds <- exp(coef(logistic))
chance <- fitted(logistic)
accuracy <- mean((chance > 0.5) == cars$am)
model.deviance <- deviance(logistic)
carbs <- glm(carb ~ hp + gearbox, poisson, cars)

measures <- c("mpg", "disp", "hp", "wt", "qsec")
standard <- scale(cars[measures])
centres <- colMeans(standard)
pca <- prcomp(standard)
variances <- pca$sdev^2
explained <- cumsum(variances) / sum(variances)
n.components <- which(explained > 0.9)[1]

loadings <- pca$rotation[, 1:2]
loadings <- sweep(loadings, 2, sign(loadings[1, ]), "*")
scores <- standard %*% loadings

distances <- as.matrix(dist(standard[1:4, ]))
nearest <- min(distances[upper.tri(distances)])

cat("accuracy", accuracy, "\n")
