import pandas as pd
dose = pd.Categorical(["low", "high", "low"])
