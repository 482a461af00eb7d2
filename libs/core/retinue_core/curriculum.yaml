# Codes are those of the paper's Table 2. An urgent condition goes to the top of the attending's queue.
# Each severity has its own key in the condition's checklist; the first is the default.

# The 19 graded conditions, by the educational topics of Table 5.
topics:
  Normal:
    C0: {name: Normal fundus, aliases: [normal, healthy]}
    C9: {name: Tessellated fundus}
  Macular conditions:
    C1: {name: Age-related macular degeneration, aliases: [AMD, ARMD], severities: [dry, wet]}
    C8: {name: Pathological myopia, aliases: [pathologic myopia]}
    C14: {name: Drusen}
    C15: {name: Epiretinal membrane, aliases: [ERM]}
    C27: {name: Central serous chorioretinopathy, aliases: [CSC, CSCR, CSR]}
  Vascular conditions:
    DR: {name: Diabetic retinopathy, severities: [moderate, mild, severe, proliferative]}
    C7: {name: Hypertensive retinopathy, severities: [moderate, mild, malignant]}
    C11: {name: Branch retinal vein occlusion, aliases: [BRVO]}
    C32: {name: Central retinal vein occlusion, aliases: [CRVO], urgent: true, severities: [non-ischemic, ischemic]}
  Optic nerve conditions:
    C6: {name: Glaucoma, severities: [early, advanced]}
    C13: {name: Large optic cup}
    C18: {name: Optic disc edema, aliases: [optic disc oedema], urgent: true}
    C19: {name: Myelinated nerve fibers, aliases: [myelinated nerve fibres]}
  Peripheral retina conditions:
    C22: {name: Rhegmatogenous retinal detachment, aliases: [RRD], urgent: true}
    C29: {name: Laser spots}
  Transparent media conditions:
    C10: {name: Vitreous degeneration}
    C25: {name: Refractive media opacity, aliases: [cataract, media opacity]}

# The supplementary rare classes. Their cases are seen, not graded (Table 8).
rare:
  C12: {name: Vogt-Koyanagi-Harada disease, aliases: [VKH]}
  C16: {name: Dragged disc}
  C17: {name: Congenital disc abnormality}
  C20: {name: Bietti crystalline dystrophy}
  C21: {name: Peripheral retinal degeneration and break, urgent: true}
  C23: {name: Macular hole}
  C24: {name: Chorioretinal atrophy or coloboma, aliases: [chorioretinal atrophy, coloboma]}
  C26: {name: Blurred fundus with suspected proliferative retinopathy, urgent: true}
  C28: {name: Fundus neoplasm, urgent: true}
  C30: {name: Silicone oil in the eye}
  C31: {name: Retinal artery occlusion, aliases: [RAO, CRAO, BRAO], urgent: true}
  C33: {name: Retinitis pigmentosa}
  C34: {name: Preretinal hemorrhage, aliases: [preretinal haemorrhage], urgent: true}
  C35: {name: Massive hard exudates}
  C36: {name: Yellow-white spots or flecks}
  C37: {name: Cotton-wool spots}
  C38: {name: Vessel tortuosity}
  # Not in the paper. A director may give it a topic, and it is then graded like the 19.
  ROP: {name: Retinopathy of prematurity, severities: [mild, type 2, type 1]}
  OTHER: {name: Another condition}
