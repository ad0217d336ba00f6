-- A dashboard with a filter set and a link to it, as format 2 stored them. The reply is model-written. Never edit this file.
BEGIN TRANSACTION;
CREATE TABLE accounts (
	name TEXT NOT NULL, 
	password TEXT NOT NULL, 
	groups JSON NOT NULL, 
	PRIMARY KEY (name)
);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('links');
CREATE TABLE answers (
	thread TEXT NOT NULL, 
	message TEXT NOT NULL, 
	outline JSON NOT NULL, 
	document JSON NOT NULL, 
	PRIMARY KEY (thread, message), 
	FOREIGN KEY(thread) REFERENCES threads ("key") ON DELETE CASCADE
);
INSERT INTO "answers" VALUES('c171ff759c5442789f1b681ec6d81247','0c7719b6f81b4d149896f9b7850a35ff-say','{"written":"```dashboard\n# Sales\nfilters: sales.region\n## In all\ntype: metrics\nSELECT sum(amount) AS Sold FROM sales\n```\nThey sold {=Sold}.\n","results":"{\"dashboard1\":{\"results\":{\"In all\":[[\"Sold\"],[40]]}},\"{=Sold}\":\"40\"}","said":["They sold","."],"widgets":[{"id":"0c7719b6f81b4d149896f9b7850a35ff","name":"dashboard1","form":"dashboard","has_rows":false}]}','{"parts":[{"form":"dashboard","id":"0c7719b6f81b4d149896f9b7850a35ff","name":"dashboard1","places":[0]},{"segments":["They sold ",{"formula":"Sold","in_maths":false,"text":"40","live":null,"reasons":[]},".\n"],"is_plain":false}],"language":"en","written":"```dashboard\n# Sales\nfilters: sales.region\n## In all\ntype: metrics\nSELECT sum(amount) AS Sold FROM sales\n```\nThey sold {=Sold}.\n","doubts":[],"queries":[],"notice":"","ended":""}');
CREATE TABLE approvals (
	thread TEXT NOT NULL, 
	id TEXT NOT NULL, 
	call JSON NOT NULL, 
	status TEXT NOT NULL, 
	verdict TEXT, 
	result JSON, 
	added BIGINT NOT NULL, 
	until BIGINT NOT NULL, 
	PRIMARY KEY (thread, id), 
	FOREIGN KEY(thread) REFERENCES threads ("key") ON DELETE CASCADE
);
CREATE TABLE controls (
	thread TEXT NOT NULL, 
	widget TEXT NOT NULL, 
	state JSON NOT NULL, 
	PRIMARY KEY (thread, widget), 
	FOREIGN KEY(thread) REFERENCES threads ("key") ON DELETE CASCADE
);
INSERT INTO "controls" VALUES('c171ff759c5442789f1b681ec6d81247','0c7719b6f81b4d149896f9b7850a35ff','{"narrowed":{"sales.region":{"values":["East"]}}}');
CREATE TABLE events (
	thread TEXT NOT NULL, 
	claim TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	data BLOB NOT NULL, 
	PRIMARY KEY (thread, claim, number), 
	FOREIGN KEY(thread) REFERENCES threads ("key") ON DELETE CASCADE
);
CREATE TABLE files (
	thread TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	data BLOB NOT NULL, 
	PRIMARY KEY (thread, digest), 
	FOREIGN KEY(thread) REFERENCES threads ("key") ON DELETE CASCADE
);
INSERT INTO "files" VALUES('c171ff759c5442789f1b681ec6d81247','f7f56987eeff9106c5c12924c14e0786',X'726567696F6E2C616D6F756E740A456173742C31300A576573742C32350A456173742C350A');
CREATE TABLE links (
	id TEXT NOT NULL, 
	thread TEXT NOT NULL, 
	added BIGINT NOT NULL, 
	about JSON NOT NULL, 
	fixed JSON NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(thread) REFERENCES threads ("key") ON DELETE CASCADE
);
INSERT INTO "links" VALUES('8M21rLirsc2prHBqXnTKj-35CQkR63Z5','c171ff759c5442789f1b681ec6d81247',1798913596378,'{"title":"How did we do?","whole":true,"files":true,"origins":[]}','{"head":"dba0dbc5ed66976aa735f77c16cb819c","length":2,"controls":{"0c7719b6f81b4d149896f9b7850a35ff":{"narrowed":{"sales.region":{"values":["East"]}}}},"dashboards":{"0c7719b6f81b4d149896f9b7850a35ff":{"form":"dashboard","title":"Sales","filters":["sales.region"],"tiles":[{"title":"In all","query":"SELECT sum(amount) AS Sold FROM sales","type":"metrics"}],"computed":{"fields":[{"table":"sales","column":"region","kind":"values","is_time":false,"options":["East","West"],"has_more":false}],"tiles":[{"result":{"grid":{"form":"table","title":"In all","columns":["Sold"],"rows":[[40]],"source":{"origin":"sales.csv","query":"SELECT sum(amount) AS Sold FROM sales","cut":false,"kinds":{"Sold":"quantity"}}}},"reach":["sales"],"is_metrics":true,"periods":[]}],"origins":{"sales":"sales.csv"},"carried":[{"narrowed":{"sales.region":{"values":["East"]}},"results":[{"grid":{"form":"table","title":"In all","columns":["Sold"],"rows":[[15]],"source":{"origin":"sales.csv","query":"SELECT sum(amount) AS Sold FROM sales","cut":false,"kinds":{"Sold":"quantity"}}}}]},{"narrowed":{"sales.region":{"values":["East"]}},"results":[{"grid":{"form":"table","title":"In all","columns":["Sold"],"rows":[[15]],"source":{"origin":"sales.csv","query":"SELECT sum(amount) AS Sold FROM sales","cut":false,"kinds":{"Sold":"quantity"}}}}]},{"narrowed":{"sales.region":{"values":["West"]}},"results":[{"grid":{"form":"table","title":"In all","columns":["Sold"],"rows":[[25]],"source":{"origin":"sales.csv","query":"SELECT sum(amount) AS Sold FROM sales","cut":false,"kinds":{"Sold":"quantity"}}}}]}]}}},"notes":{"counts":{"dashboard":1},"documents":[{"type":"document","file":"f7f56987eeff9106c5c12924c14e0786","mime":"text/csv","name":"sales.csv"}],"origins":[]}}');
CREATE TABLE messages (
	thread TEXT NOT NULL, 
	node TEXT NOT NULL, 
	parent TEXT, 
	id TEXT NOT NULL, 
	body JSON NOT NULL, role TEXT, words TEXT, added BIGINT DEFAULT '0' NOT NULL, 
	PRIMARY KEY (thread, node), 
	FOREIGN KEY(thread) REFERENCES threads ("key") ON DELETE CASCADE
);
INSERT INTO "messages" VALUES('c171ff759c5442789f1b681ec6d81247','b6fe77d87d690f8509ad77ff9e5173a4',NULL,'q','{"id":"q","role":"user","content":[{"type":"text","text":"How did we do?"},{"type":"document","file":"f7f56987eeff9106c5c12924c14e0786","mime":"text/csv","name":"sales.csv"}]}','user','how did we do? sales.csv',1798913595669535);
INSERT INTO "messages" VALUES('c171ff759c5442789f1b681ec6d81247','dba0dbc5ed66976aa735f77c16cb819c','b6fe77d87d690f8509ad77ff9e5173a4','0c7719b6f81b4d149896f9b7850a35ff-say','{"id":"0c7719b6f81b4d149896f9b7850a35ff-say","role":"assistant","content":"They sold 40."}','assistant','they sold 40.',1798913596299993);
CREATE TABLE rates (
	subject TEXT NOT NULL, 
	minute BIGINT NOT NULL, 
	used INTEGER NOT NULL, 
	PRIMARY KEY (subject)
);
CREATE TABLE runs (
	thread TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	node TEXT NOT NULL, 
	router TEXT NOT NULL, 
	model TEXT NOT NULL, 
	PRIMARY KEY (thread, digest), 
	FOREIGN KEY(thread) REFERENCES threads ("key") ON DELETE CASCADE
);
INSERT INTO "runs" VALUES('c171ff759c5442789f1b681ec6d81247','198eff98f91388887153f3cad8fc62d0','dba0dbc5ed66976aa735f77c16cb819c','model','chat-latest');
CREATE TABLE sessions (
	"key" TEXT NOT NULL, 
	account TEXT NOT NULL, 
	until BIGINT NOT NULL, 
	PRIMARY KEY ("key"), 
	FOREIGN KEY(account) REFERENCES accounts (name) ON DELETE CASCADE
);
CREATE TABLE specs (
	thread TEXT NOT NULL, 
	id TEXT NOT NULL, 
	message TEXT NOT NULL, 
	name TEXT NOT NULL, 
	spec JSON NOT NULL, 
	PRIMARY KEY (thread, id), 
	FOREIGN KEY(thread) REFERENCES threads ("key") ON DELETE CASCADE
);
INSERT INTO "specs" VALUES('c171ff759c5442789f1b681ec6d81247','0c7719b6f81b4d149896f9b7850a35ff','0c7719b6f81b4d149896f9b7850a35ff-say','dashboard1','{"form":"dashboard","title":"Sales","filters":["sales.region"],"tiles":[{"title":"In all","query":"SELECT sum(amount) AS Sold FROM sales","type":"metrics"}],"computed":{"fields":[{"table":"sales","column":"region","kind":"values","is_time":false,"options":["East","West"],"has_more":false}],"tiles":[{"result":{"grid":{"form":"table","title":"In all","columns":["Sold"],"rows":[[40]],"source":{"origin":"sales.csv","query":"SELECT sum(amount) AS Sold FROM sales","cut":false,"kinds":{"Sold":"quantity"}}}},"reach":["sales"],"is_metrics":true,"periods":[]}],"origins":{"sales":"sales.csv"}}}');
CREATE TABLE threads (
	"key" TEXT NOT NULL, 
	owner TEXT NOT NULL, 
	id TEXT NOT NULL, 
	title JSON, 
	updated BIGINT NOT NULL, 
	head TEXT, 
	notes JSON, 
	claim TEXT, 
	claim_until BIGINT NOT NULL, name TEXT, words TEXT, wish TEXT, 
	PRIMARY KEY ("key"), 
	UNIQUE (owner, id)
);
INSERT INTO "threads" VALUES('c171ff759c5442789f1b681ec6d81247','local','shared','"How did we do?"',1798913596301,'dba0dbc5ed66976aa735f77c16cb819c','{"origins":[],"documents":[{"type":"document","file":"f7f56987eeff9106c5c12924c14e0786","mime":"text/csv","name":"sales.csv"}],"failures":{},"asked":"q","error":null,"tables":{"e1ae657cbd93c5ea4077562a79cd0efa":[{"name":"sales","origin":"sales.csv","columns":[{"name":"region","type":"VARCHAR","kind":"category","zone":null,"facts":"\"East\", \"West\"","is_cast":false},{"name":"amount","type":"BIGINT","kind":"quantity","zone":null,"facts":"5 to 25","is_cast":false}],"count":3,"duplicates":0,"notes":[],"first":[],"path":null,"place":null,"is_sample":false,"as_of":null}]},"counts":{"dashboard":1},"form":"dashboard","router":"model"}',NULL,0,NULL,NULL,NULL);
CREATE INDEX ix_threads_updated ON threads (updated);
CREATE INDEX ix_links_thread ON links (thread);
COMMIT;
