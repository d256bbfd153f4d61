"""Where Natural Earth's names and units differ from the ones that riders use."""

# Slips and dated forms, by country code and Natural Earth's name.
RESPELLED = {
    ("BE", "Liege"): "Liège",
    ("ES", "Gerona"): "Girona",
    ("ES", "La Coruña"): "A Coruña",
    ("ES", "Lérida"): "Lleida",
    ("ES", "Orense"): "Ourense",
    ("FR", "Haute-Rhin"): "Haut-Rhin",
    ("FR", "Seien-et-Marne"): "Seine-et-Marne",
    ("GB", "City"): "City of London",
    ("GB", "Merseyside"): "St Helens",
    ("GB", "North Ayshire"): "North Ayrshire",
    ("GB", "Perthshire and Kinross"): "Perth and Kinross",
    ("GB", "Rhondda, Cynon, Taff"): "Rhondda Cynon Taf",
    ("GB", "Royal Borough of Windsor and Maidenhead"): "Windsor and Maidenhead",
    ("IE", "Laoighis"): "Laois",
    ("IT", "Aoste"): "Aosta",
    ("IT", "Crotene"): "Crotone",
    ("IT", "Oristrano"): "Oristano",
}

# Islands that Natural Earth puts in another county than GeoNames puts their towns:
# a longitude and a latitude on each, by country code and the right county.
MOVED_ISLANDS = {
    ("GB", "North Ayrshire"): [(-5.24, 55.58)],  # Arran
    ("JP", "Kagoshima"): [
        (129.38, 28.31),  # the Amami Islands
        (129.24, 28.13),
        (129.99, 28.34),
        (128.95, 27.8),
        (128.59, 27.39),
        (128.44, 27.03),
        (130.15, 32.15),  # Nagashima
    ],
}

# England's ceremonial counties and Ireland's traditional ones, with the
# authorities that they hold besides any of their own name.
COUNTIES = {
    "GB": {
        "Bedfordshire": "Bedford, Central Bedfordshire, Luton",
        "Berkshire": "Bracknell Forest, Reading, Slough, West Berkshire, "
        "Windsor and Maidenhead, Wokingham",
        "Buckinghamshire": "Milton Keynes",
        "Cambridgeshire": "Peterborough",
        "Cheshire": "Cheshire East, Cheshire West and Chester, Halton, Warrington",
        "Cornwall": "Isles of Scilly",
        "Derbyshire": "Derby",
        "Devon": "Plymouth, Torbay",
        "Dorset": "Bournemouth, Poole",
        "Durham": "Darlington, Hartlepool, Stockton-on-Tees",
        "East Riding of Yorkshire": "Kingston upon Hull",
        "East Sussex": "Brighton and Hove",
        "Essex": "Southend-on-Sea, Thurrock",
        "Gloucestershire": "South Gloucestershire",
        "Greater London": "Barking and Dagenham, Barnet, Bexley, Brent, Bromley, "
        "Camden, City of London, Croydon, Ealing, Enfield, Greenwich, Hackney, "
        "Hammersmith and Fulham, Haringey, Harrow, Havering, Hillingdon, Hounslow, "
        "Islington, Kensington and Chelsea, Kingston upon Thames, Lambeth, Lewisham, "
        "Merton, Newham, Redbridge, Richmond upon Thames, Southwark, Sutton, "
        "Tower Hamlets, Waltham Forest, Wandsworth, Westminster",
        "Greater Manchester": "Bolton, Bury, Manchester, Oldham, Rochdale, Salford, "
        "Stockport, Tameside, Trafford, Wigan",
        "Hampshire": "Portsmouth, Southampton",
        "Kent": "Medway",
        "Lancashire": "Blackburn with Darwen, Blackpool",
        "Leicestershire": "Leicester",
        "Lincolnshire": "North East Lincolnshire, North Lincolnshire",
        "Merseyside": "Knowsley, Liverpool, Sefton, St Helens, Wirral",
        "North Yorkshire": "Middlesbrough, Redcar and Cleveland, York",
        "Nottinghamshire": "Nottingham",
        "Shropshire": "Telford and Wrekin",
        "Somerset": "Bath and North East Somerset, North Somerset",
        "South Yorkshire": "Barnsley, Doncaster, Rotherham, Sheffield",
        "Staffordshire": "Stoke-on-Trent",
        "Tyne and Wear": "Gateshead, Newcastle upon Tyne, North Tyneside, "
        "South Tyneside, Sunderland",
        "West Midlands": "Birmingham, Coventry, Dudley, Sandwell, Solihull, Walsall, "
        "Wolverhampton",
        "West Yorkshire": "Bradford, Calderdale, Kirklees, Leeds, Wakefield",
        "Wiltshire": "Swindon",
    },
    "IE": {
        "Dublin": "Dún Laoghaire\u2013Rathdown, Fingal, South Dublin",
        "Tipperary": "North Tipperary, South Tipperary",
    },
}

# Further names, each for one county or several.
REGIONS = {
    "GB": {
        "Ayrshire": "East Ayrshire, North Ayrshire, South Ayrshire",
        "County Durham": "Durham",
        "East Yorkshire": "East Riding of Yorkshire",
        "Lanarkshire": "North Lanarkshire, South Lanarkshire",
        "London": "Greater London",
        "Outer Hebrides": "Eilean Siar",
        "Shetland": "Shetland Islands",
        "Sussex": "East Sussex, West Sussex",
        "Western Isles": "Eilean Siar",
        "Yorkshire": "East Riding of Yorkshire, North Yorkshire, South Yorkshire, "
        "West Yorkshire",
    },
}

# GeoNames means only the part in the Republic.
PARTIAL_REGIONS = {("IE", "Ulster")}

# The first name is the one shown.
COUNTRY_NAMES = {
    "CZ": ["Czechia", "Czech Republic"],
    "GB": ["United Kingdom", "UK", "Britain", "Great Britain"],
    "NL": ["Netherlands", "The Netherlands", "Holland"],
    "TR": ["Turkey", "Türkiye"],
    "US": ["United States", "United States of America"],
}

# Countries whose Natural Earth units lie below GeoNames' first level.
TWO_LEVELS = {"BE", "ES", "FR", "GB", "IE", "IT"}

COUNTY_OF = {
    (code, part): county
    for code, counties in COUNTIES.items()
    for county, parts in counties.items()
    for part in parts.split(", ")
}
