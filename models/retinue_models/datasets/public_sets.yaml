# How each public set's labels map to the curriculum: the paper's Table 2. A label gives a condition, or a condition and
# a severity. Lines marked + go beyond the table, where a set plainly names one of its classes.

# A photograph with several conditions is filed under one of these only if it has no other.
incidental: [C25, C29, C13, C14, C10, C19, C35, C37, C38, C24, C9, C0]

ODIR:
  credit: ODIR-5K, Shanggong Medical Technology and Peking University; no licence stated
  ignored: [lens dust, low image quality, image offset, optic disk photographically invisible]
  labels:
    normal fundus: C0
    age-related macular degeneration: C1
    dry age-related macular degeneration: C1 dry
    wet age-related macular degeneration: C1 wet
    mild nonproliferative retinopathy: DR mild
    moderate non proliferative retinopathy: DR moderate
    severe nonproliferative retinopathy: DR severe
    proliferative diabetic retinopathy: DR proliferative
    severe proliferative diabetic retinopathy: DR proliferative
    diabetic retinopathy: DR  # +
    glaucoma: C6
    hypertensive retinopathy: C7
    pathological myopia: C8
    tessellated fundus: C9
    vitreous degeneration: C10
    branch retinal vein occlusion: C11
    drusen: C14
    epiretinal membrane: C15
    epiretinal membrane over the macula: C15
    macular epiretinal membrane: C15
    optic disc edema: C18
    myelinated nerve fibers: C19
    rhegmatogenous retinal detachment: C22
    macular hole: C23
    chorioretinal atrophy: C24
    cataract: C25
    refractive media opacity: C25
    central serous chorioretinopathy: C27
    post laser photocoagulation: C29
    laser spot: C29
    central retinal artery occlusion: C31
    branch retinal artery occlusion: C31
    central retinal vein occlusion: C32
    retinitis pigmentosa: C33

RFMiD:
  credit: RFMiD, Pachade et al. (2021), and RFMiD 2.0, Panchal et al. (2023); CC BY 4.0
  ignored: [Disease_Risk]
  labels:
    WNL: C0  # +
    ARMD: C1
    DR: DR
    HTN: C7  # +
    MYA: C8
    TSLN: C9
    AH: C10
    BRVO: C11
    ODC: C13
    DN: C14
    ERM: C15
    TD: C16
    ODE: C18
    MNF: C19
    RD: C22  # +
    MHL: C23
    CB: C24
    MH: C25
    CSR: C27
    LS: C29
    CRAO: C31
    BRAO: C31
    CRVO: C32
    RP: C33
    PRH: C34
    EDN: C35
    CWS: C37
    TV: C38

JSIEC:
  credit: JSIEC, Cen et al. (2021); ODbL, copyright JSIEC
  ignored: []
  labels:
    0.0.Normal: C0
    0.1.Tessellated fundus: C9
    0.2.Large optic cup: C13
    0.3.DR1: DR mild
    1.0.DR2: DR moderate
    1.1.DR3: DR proliferative
    2.0.BRVO: C11
    2.1.CRVO: C32
    3.RAO: C31
    4.Rhegmatogenous RD: C22
    5.0.CSCR: C27
    5.1.VKH disease: C12
    6.Maculopathy: C1
    7.ERM: C15
    8.MH: C23
    9.Pathological myopia: C8
    12.Disc swelling and elevation: C18
    13.Dragged Disc: C16
    14.Congenital disc abnormality: C17
    15.0.Retinitis pigmentosa: C33
    15.1.Bietti crystalline dystrophy: C20
    16.Peripheral retinal degeneration and break: C21
    17.Myelinated nerve fiber: C19
    18.Vitreous particles: C10
    19.Fundus neoplasm: C28
    20.Massive hard exudates: C35
    21.Yellow-white spots-flecks: C36
    22.Cotton-wool spots: C37
    23.Vessel tortuosity: C38
    24.Chorioretinal atrophy-coloboma: C24
    25.Preretinal hemorrhage: C34
    27.Laser Spots: C29
    28.Silicon oil in eye: C30
    29.0.Blur fundus without PDR: C25
    29.1.Blur fundus with suspected PDR: C26
