# Iris with dplyr: tibbles, grouped summaries, joins and a seeded permutation test.
library(dplyr)

write.csv(iris, "flowers.csv", row.names = FALSE)
flowers <- read.csv("flowers.csv") %>%
  as_tibble() %>%
  rename(sepal = Sepal.Length, petal = Petal.Length, width = Petal.Width, species = Species) %>%
  select(sepal, petal, width, species)
flowers$width[c(3, 60, 140)] <- NA

flowers <- flowers %>%
  mutate(ratio = petal / width, long = sepal > median(sepal))

overview <- flowers %>%
  group_by(species) %>%
  summarise(n = n(), mean_petal = mean(petal), sd_width = sd(width, na.rm = TRUE),
            share_long = mean(long))

centred <- flowers %>%
  group_by(species) %>%
  mutate(deviation = petal - mean(petal)) %>%
  select(species, deviation)

prices <- tibble(species = c("setosa", "virginica"), price = c(1.5, 4.25))
priced <- overview %>% left_join(prices, by = "species") %>% select(species, n, price)

widest <- flowers %>%
  filter(!is.na(width), width > 2.3) %>%
  arrange(desc(width), sepal, petal)

tally <- flowers %>% count(species, long)
slope <- coef(lm(petal ~ sepal, flowers))[["sepal"]]

two <- filter(flowers, species != "setosa")
gap <- function(labels) mean(two$sepal[labels == "virginica"]) - mean(two$sepal[labels != "virginica"])
observed <- gap(two$species)
set.seed(11)
shuffled <- replicate(300, gap(sample(two$species)))
p_value <- (1 + sum(abs(shuffled) >= abs(observed))) / 301

print(overview)
