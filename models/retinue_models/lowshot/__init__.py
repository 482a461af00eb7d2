"""Learning from few photographs: the study, the rare conditions that ship, and bias."""
