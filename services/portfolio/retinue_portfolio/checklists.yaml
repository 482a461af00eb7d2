# The first version of each OSCE checklist. Diabetic retinopathy is the paper's Table 6. The other 18 are model-written
# drafts, and are shown as such until a director approves or replaces them.
#
# After each box come the severities at which it is in the key by default: `all`, a list, or [] for a box that applies
# to some cases only. The same words in the same group are one box of the vocabulary that residents answer from.

DR:
  - group: signs
    boxes:
      Microaneurysms: all
      Dot-blot hemorrhages: [moderate, severe, proliferative]
      Hard exudates: [moderate, severe, proliferative]
      Cotton-wool spots: [severe, proliferative]
      Venous beading: [severe, proliferative]
      Intraretinal microvascular anomalies: [severe]
      Neovascularisation of the disc: [proliferative]
      Neovascularisation elsewhere: [proliferative]
      Preretinal hemorrhage: []
      Vitreous hemorrhage: []
      Tractional retinal detachment: []
      Laser spots: []
  - group: edema-differential
    boxes:
      Hypertensive retinopathy: []
      Central retinal vein occlusion: []
      Branch retinal vein occlusion: []
      Choroidal neovascular membrane: []
      Macular edema secondary to epiretinal membrane: []
      Ruptured microaneurysm: []
      Irvine gass syndrome: []
      Post uveitic macular edema: []
  - group: differential
    title: Differential diagnosis of retinopathy
    boxes:
      Central retinal vein occlusion: [moderate, severe, proliferative]
      Hemiretinal vein occlusion: [severe]
      Branch retinal vein occlusion: all
      Hypertensive retinopathy: all
      Ocular ischemic syndrome: [moderate, severe, proliferative]
      Terson syndrome: []
      Valsalva retinopathy: []
      Sickle cell retinopathy: [proliferative]
      Post-traumatic retinal bleed: []
      Retinal macroaneurysm: []
      Retinopathy in thalassemia: []
  - group: edema-management
    boxes:
      Observation: []
      Intravitreal anti-VEGF: []
  - group: management
    title: Management of retinopathy
    boxes:
      Observation: [mild, moderate, severe]
      Panfundus laser photocoagulation: [proliferative]
      Intravitreal anti-VEGF: [proliferative]
      Vitrectomy: []

C0:
  - group: signs
    boxes:
      Clear view of the fundus: all
      Sharp disc margins: all
      Healthy neuroretinal rim: all
      Normal cup-to-disc ratio: all
      Normal vessel calibre and course: all
      Normal macula: all
  - group: differential
    boxes:
      Diabetic retinopathy: all
      Glaucoma: all
      Hypertensive retinopathy: []
      Tessellated fundus: []
  - group: management
    boxes:
      Reassurance: all
      Routine eye examination: all

C9:
  - group: signs
    boxes:
      Visible choroidal vessels: all
      Sharp disc margins: all
      Normal vessel calibre and course: all
      Peripapillary atrophy: []
      Tilted disc: []
  - group: differential
    boxes:
      Pathological myopia: all
      Age-related choroidal atrophy: all
      Ocular albinism: []
      Choroideremia: []
  - group: management
    boxes:
      Refraction and axial length: all
      Reassurance: all
      Routine eye examination: all
      Dilated peripheral retinal examination: []

C1:
  - group: signs
    boxes:
      Soft or large drusen: all
      Retinal pigment epithelial changes: all
      Geographic atrophy: []
      Pigment epithelial detachment: []
      Subretinal fluid: [wet]
      Subretinal hemorrhage: [wet]
      Grey-green subretinal membrane: [wet]
      Hard exudates: []
      Disciform scar: []
  - group: differential
    boxes:
      Pattern dystrophy: [dry]
      Dominant drusen: [dry]
      Stargardt disease: []
      Central serous chorioretinopathy: all
      Polypoidal choroidal vasculopathy: [wet]
      Myopic choroidal neovascularisation: [wet]
      Retinal macroaneurysm: []
  - group: management
    boxes:
      Macular OCT: all
      Amsler grid self-monitoring: all
      Smoking cessation: all
      AREDS2 supplements: [dry]
      Fluorescein or OCT angiography: [wet]
      Intravitreal anti-VEGF: [wet]
      Low-vision rehabilitation: []

C8:
  - group: signs
    boxes:
      Visible choroidal vessels: all
      Peripapillary atrophy: all
      Chorioretinal atrophy: all
      Tilted disc: all
      Posterior staphyloma: []
      Lacquer cracks: []
      Fuchs spot: []
      Subretinal hemorrhage: []
  - group: differential
    boxes:
      Age-related macular degeneration: all
      Tessellated fundus: all
      Angioid streaks: []
      Presumed ocular histoplasmosis: []
      Gyrate atrophy: []
      Choroideremia: []
  - group: management
    boxes:
      Refraction and axial length: all
      Macular OCT: all
      Dilated peripheral retinal examination: all
      Warn of flashes, floaters and a curtain: all
      Amsler grid self-monitoring: all
      Intravitreal anti-VEGF: []

C14:
  - group: signs
    boxes:
      Small hard drusen: all
      Normal vessel calibre and course: all
      Soft or large drusen: []
      Reticular pseudodrusen: []
      Retinal pigment epithelial changes: []
  - group: differential
    boxes:
      Age-related macular degeneration: all
      Dominant drusen: all
      Diabetic retinopathy: all
      Pattern dystrophy: []
      Stargardt disease: []
  - group: management
    boxes:
      Observation: all
      Macular OCT: all
      Smoking cessation: all
      Amsler grid self-monitoring: []
      AREDS2 supplements: []

C15:
  - group: signs
    boxes:
      Glistening cellophane reflex: all
      Retinal folds or striae: all
      Distorted perimacular vessels: all
      Grey-white preretinal membrane: []
      Macular pseudohole: []
      Macular edema: []
  - group: differential
    boxes:
      Vitreomacular traction: all
      Macular hole: all
      Cystoid macular edema: all
      Combined hamartoma of the retina and RPE: []
  - group: management
    boxes:
      Macular OCT: all
      Amsler grid self-monitoring: all
      Dilated peripheral retinal examination: all
      Observation: all
      Vitrectomy: []
      Membrane peeling: []

C27:
  - group: signs
    boxes:
      Subretinal fluid: all
      Round, well-defined macular elevation: all
      Loss of the foveal reflex: all
      Retinal pigment epithelial changes: []
      Pigment epithelial detachment: []
      Yellow subretinal deposits: []
  - group: differential
    boxes:
      Age-related macular degeneration: all
      Polypoidal choroidal vasculopathy: all
      Vogt-Koyanagi-Harada disease: all
      Optic disc pit: all
      Choroidal tumour: []
      Rhegmatogenous retinal detachment: []
  - group: management
    boxes:
      Macular OCT: all
      Review corticosteroid use: all
      Observation: all
      Fluorescein or OCT angiography: []
      Photodynamic therapy: []
      Focal laser photocoagulation: []

C7:
  - group: signs
    boxes:
      Arteriolar narrowing: all
      Arteriovenous nicking: all
      Copper or silver wiring: [mild, moderate]
      Flame hemorrhages: [moderate, malignant]
      Cotton-wool spots: [moderate, malignant]
      Hard exudates: [malignant]
      Macular star: []
      Swollen disc with blurred margins: [malignant]
      Elschnig spots: []
  - group: differential
    boxes:
      Diabetic retinopathy: all
      Central retinal vein occlusion: [moderate, malignant]
      Branch retinal vein occlusion: [moderate]
      Papilledema: [malignant]
      Neuroretinitis: [malignant]
      Radiation retinopathy: []
      Ocular ischemic syndrome: []
  - group: management
    boxes:
      Measure blood pressure: all
      Refer for cardiovascular risk control: all
      Observation: [mild, moderate]
      Same-day medical assessment: [malignant]

C11:
  - group: signs
    boxes:
      Hemorrhages in one sector: all
      Flame hemorrhages: all
      Dilated tortuous veins: all
      Arteriovenous nicking: all
      Cotton-wool spots: []
      Macular edema: []
      Hard exudates: []
      Collateral vessels: []
      Sheathed or sclerosed vessels: []
      Neovascularisation elsewhere: []
  - group: differential
    boxes:
      Diabetic retinopathy: all
      Hypertensive retinopathy: all
      Hemiretinal vein occlusion: all
      Retinal vasculitis: []
      Retinal macroaneurysm: []
  - group: edema-management
    boxes:
      Observation: []
      Intravitreal anti-VEGF: []
      Intravitreal corticosteroid: []
  - group: management
    boxes:
      Macular OCT: all
      Measure blood pressure: all
      Refer for cardiovascular risk control: all
      Monitor for neovascularisation: all
      Fluorescein or OCT angiography: []
      Sector laser photocoagulation: []

C32:
  - group: signs
    boxes:
      Hemorrhages in all four quadrants: all
      Flame hemorrhages: all
      Dilated tortuous veins: all
      Dot-blot hemorrhages: all
      Swollen disc with blurred margins: [ischemic]
      Cotton-wool spots: [ischemic]
      Macular edema: [ischemic]
      Collateral vessels: []
      Neovascularisation of the disc: []
  - group: differential
    boxes:
      Diabetic retinopathy: all
      Ocular ischemic syndrome: all
      Hypertensive retinopathy: all
      Hyperviscosity retinopathy: all
      Papilledema: []
  - group: edema-management
    boxes:
      Observation: []
      Intravitreal anti-VEGF: [ischemic]
      Intravitreal corticosteroid: []
  - group: management
    boxes:
      Macular OCT: all
      Measure blood pressure: all
      Measure intraocular pressure: all
      Refer for cardiovascular risk control: all
      Monitor for neovascularisation: all
      Gonioscopy: all
      Test pupils and colour vision: all
      Fluorescein or OCT angiography: [ischemic]
      Panfundus laser photocoagulation: []

C6:
  - group: signs
    boxes:
      Enlarged cup-to-disc ratio: all
      Thinned or notched neuroretinal rim: all
      Nerve fiber layer defect: all
      Bayoneting or nasal shift of disc vessels: [advanced]
      Visible lamina cribrosa: [advanced]
      Disc hemorrhage: []
      Peripapillary atrophy: []
  - group: differential
    boxes:
      Physiological large cup: all
      Compressive optic neuropathy: all
      Ischemic optic neuropathy: all
      Tilted disc syndrome: []
      Optic disc coloboma: []
      Optic disc pit: []
  - group: management
    boxes:
      Measure intraocular pressure: all
      Gonioscopy: all
      Pachymetry: all
      Visual field test: all
      OCT of the disc and nerve fiber layer: all
      Pressure-lowering drops: all
      Laser trabeculoplasty: [early]
      Glaucoma surgery: [advanced]

C13:
  - group: signs
    boxes:
      Enlarged cup-to-disc ratio: all
      Healthy neuroretinal rim: all
      Sharp disc margins: all
      Large disc: []
      Visible lamina cribrosa: []
      Peripapillary atrophy: []
  - group: differential
    boxes:
      Glaucoma: all
      Compressive optic neuropathy: all
      Optic disc coloboma: []
      Optic disc pit: []
  - group: management
    boxes:
      Measure intraocular pressure: all
      Visual field test: all
      OCT of the disc and nerve fiber layer: all
      Baseline photographs: all
      Observation: all
      Pachymetry: []
      Gonioscopy: []

C18:
  - group: signs
    boxes:
      Swollen disc with blurred margins: all
      Hyperemic disc: all
      Obscured vessels at the disc: all
      Dilated tortuous veins: []
      Disc hemorrhage: []
      Cotton-wool spots: []
      Retinal folds or striae: []
      Macular star: []
  - group: differential
    boxes:
      Papilledema: all
      Optic neuritis: all
      Ischemic optic neuropathy: all
      Optic disc drusen: all
      Hypertensive retinopathy: all
      Compressive optic neuropathy: []
      Central retinal vein occlusion: []
      Neuroretinitis: []
  - group: management
    boxes:
      Same-day medical assessment: all
      Measure blood pressure: all
      Test pupils and colour vision: all
      Visual field test: all
      OCT of the disc and nerve fiber layer: all
      Urgent neuroimaging: all
      ESR and CRP for giant cell arteritis: []
      Lumbar puncture after imaging: []

C19:
  - group: signs
    boxes:
      White striated patch with feathery edges: all
      Vessels hidden within the patch: all
      Patch joins the disc: []
      Normal macula: []
  - group: differential
    boxes:
      Cotton-wool spot: all
      Branch retinal artery occlusion: all
      Papilledema: []
      Retinitis: all
      Astrocytic hamartoma: []
  - group: management
    boxes:
      Reassurance: all
      Baseline photographs: all
      Refraction and axial length: all
      Visual field test: []
      Amblyopia treatment in a child: []

C22:
  - group: signs
    boxes:
      Elevated, corrugated, opaque retina: all
      Subretinal fluid: all
      Dark vessels over the elevated retina: all
      Retinal tear or hole: []
      Macula detached: []
      Demarcation line: []
      Fixed star folds: []
      Vitreous hemorrhage: []
  - group: differential
    boxes:
      Retinoschisis: all
      Exudative retinal detachment: all
      Tractional retinal detachment: all
      Choroidal detachment: all
      Choroidal tumour: []
  - group: management
    boxes:
      Urgent vitreoretinal referral: all
      Dilated peripheral retinal examination: all
      Examine the fellow eye: all
      Vitrectomy: all
      Scleral buckle: all
      Pneumatic retinopexy: []
      Laser or cryo retinopexy: []
      B-scan ultrasound: []

C29:
  - group: signs
    boxes:
      Laser spots: all
      Round scars in a regular pattern: all
      Retinal pigment epithelial changes: all
      Chorioretinal atrophy: []
      Regressed fibrous new vessels: []
      Dot-blot hemorrhages: []
      Neovascularisation elsewhere: []
  - group: differential
    boxes:
      Multifocal choroiditis: all
      Presumed ocular histoplasmosis: all
      Retinitis pigmentosa: []
      Paving-stone degeneration: []
  - group: management
    boxes:
      Find out why laser was given: all
      Monitor for neovascularisation: all
      Dilated peripheral retinal examination: all
      Observation: all
      Macular OCT: []
      Panfundus laser photocoagulation: []

C10:
  - group: signs
    boxes:
      Opacities in front of the retina: all
      Refractile yellow-white vitreous particles: all
      Weiss ring: []
      Vitreous strands: []
      Hazy view of the fundus: []
  - group: differential
    boxes:
      Synchysis scintillans: all
      Vitreous hemorrhage: all
      Vitritis: all
      Vitreous amyloidosis: []
      Vitreoretinal lymphoma: []
  - group: management
    boxes:
      Dilated peripheral retinal examination: all
      Warn of flashes, floaters and a curtain: all
      Observation: all
      Reassurance: all
      B-scan ultrasound: []
      Vitrectomy: []

C25:
  - group: signs
    boxes:
      Hazy view of the fundus: all
      Fine vessels cannot be made out: all
      Dull or yellowed colour: all
      No view of the fundus: []
      Opacities in front of the retina: []
  - group: differential
    boxes:
      Cataract: all
      Corneal opacity: all
      Vitreous hemorrhage: all
      Posterior capsule opacification: all
      Vitritis: []
      Small pupil or poor focus: []
  - group: management
    boxes:
      Slit-lamp examination: all
      Visual acuity: all
      Dilate and photograph again: all
      B-scan ultrasound: []
      Cataract surgery: []
      YAG capsulotomy: []

ROP:
  - group: signs
    boxes:
      Avascular peripheral retina: all
      Demarcation line or ridge: all
      Extraretinal fibrovascular proliferation: []
      Disease in zone I: []
      Dilated and tortuous posterior vessels: [type 1]
      Preretinal hemorrhage: []
      Tractional retinal detachment: []
  - group: differential
    boxes:
      Familial exudative vitreoretinopathy: all
      Incontinentia pigmenti: all
      Norrie disease: []
  - group: management
    boxes:
      Check gestational age and birth weight: all
      Examine again in one to two weeks: [mild]
      Examine again within a week: [type 2]
      Treat within 72 hours: [type 1]
      Laser to the avascular retina: [type 1]
      Intravitreal anti-VEGF: [type 1]
      Follow until the retina is vascularised: all
