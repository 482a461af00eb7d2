# The paper's Table 4: precision, recall and F1.
table_4:
  C0: [0.75, 0.79, 0.77]
  C1: [0.67, 0.74, 0.70]
  C6: [0.41, 0.29, 0.34]
  C7: [0.38, 0.10, 0.16]
  C8: [0.87, 0.85, 0.86]
  C9: [0.51, 0.55, 0.53]
  C10: [0.86, 0.67, 0.75]
  C11: [0.90, 0.78, 0.84]
  C13: [0.69, 0.86, 0.76]
  C14: [0.60, 0.50, 0.54]
  C15: [0.63, 0.40, 0.49]
  C18: [0.75, 0.68, 0.71]
  C19: [0.75, 0.60, 0.67]
  C22: [1.00, 0.92, 0.96]
  C25: [0.84, 0.84, 0.84]
  C27: [0.86, 0.79, 0.83]
  C29: [0.43, 0.75, 0.55]
  C32: [1.00, 1.00, 1.00]
  DR: [0.73, 0.67, 0.70]

# By the `source` column of a training set: who made and labelled it, and its terms.
credits:
  odir: ["ODIR-5K, Shanggong Medical Technology and Peking University, ODIR-2019", None stated]
  jsiec: ["JSIEC, Cen et al., Nat Commun 12, 4828 (2021)", "ODbL, with copyright kept by JSIEC"]
  rfmid: ["RFMiD, Pachade et al., Data 6(2):14 (2021)", CC BY 4.0]
  rfmid2: ["RFMiD 2.0, Panchal et al., Data 8(2):29 (2023)", CC BY 4.0]
  idrid: ["IDRiD, Porwal et al., Data 3(3):25 (2018)", CC BY 4.0]
