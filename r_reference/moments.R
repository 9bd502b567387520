# Hmisc's weighted moments, under each of their options.

weighted_moments <- function(x, w = NULL) {
  list(
    mean = Hmisc::wtd.mean(x, w),
    variance = Hmisc::wtd.var(x, w),
    variance_normwt = Hmisc::wtd.var(x, w, normwt = TRUE),
    variance_ml = Hmisc::wtd.var(x, w, method = "ML"),
    mean_keeping_na = Hmisc::wtd.mean(x, w, na.rm = FALSE)
  )
}
