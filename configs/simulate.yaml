# For `hrml simulate`: paper 3's Figures 5 to 7, on random 3-SAT formulas. The paper stops at 72.
neurons: [9, 18, 27, 36, 45, 54, 63, 72, 90, 120, 150, 180, 210, 240, 270, 300]
learners: [csa, es]
combinations: 100      # random formulas of each size
trials: 100            # random starts of each formula's network
max_iterations: 10000  # a learner gives up here, and its false clauses get no weights
seed: 0
